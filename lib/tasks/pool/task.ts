import { cos, sin } from "../../core/math.js";
import type { Random } from "../../core/random.js";
import { randomShot } from "../../physics/pool/aim.js";
import { describeBoard, describeEvents, describePockets } from "../../physics/pool/describe.js";
import { describeGoal, mayPotCue } from "../../physics/pool/goal.js";
import { type Balls, type Physics, parseShot } from "../../physics/pool/input.js";
import { computeCredit, judge } from "../../physics/pool/judge.js";
import type { Board, PoolEvent } from "../../physics/pool/simulate.js";
import { POCKET_IDS, TABLE } from "../../physics/pool/table.js";
import { traceShot } from "../../physics/pool/trace.js";
import type { Field, Outcome, Task } from "../../trial/task.js";
import { getInitialMetrics, POT_METRICS } from "./metrics.js";
import type { PoolPuzzle, PoolSpec } from "./spec.js";

export interface PoolProblem extends PoolPuzzle {
  physics: Physics;
}

export interface ShotDetail {
  physics: Physics;
  /** The first `STORED_EVENTS`. Spin against a cushion can cause thousands, and the shot can be simulated again. */
  events: PoolEvent[];
  final: Board;
  /** The description of the events for the model, and why the goal was not met. */
  sentences: string[];
}

const STORED_EVENTS = 100;
const DEGREES = ["°", "deg", "degree", "degrees"];
const FIELDS: Field[] = [
  { name: "V", aliases: ["V0", "speed", "velocity"], units: ["m/s", "mps"] },
  { name: "theta", aliases: ["θ", "elevation"], units: DEGREES },
  { name: "phi", aliases: ["φ", "ϕ", "azimuth"], units: DEGREES },
  { name: "a" },
  { name: "b" },
];

const TABLE_BRIEFING =
  `You play pool on a table that runs from x = 0 to ${TABLE.width} m and from y = 0 to ${TABLE.length} m. ` +
  `The pockets are at: ${describePockets()}.`;

function drawBalls(layout: "centre" | "circle", random: Random): Balls {
  const angle = 2 * Math.PI * random();
  if (layout === "circle")
    return { cue: [0.5, 1], red: [0.5 + 0.2 * cos(angle), 0.5 + 0.2 * sin(angle)] };
  const x = TABLE.width / 2;
  const y = TABLE.length / 2;
  const radius = 0.1 * Math.sqrt(random());
  return { cue: [x, y / 2], red: [x + radius * cos(angle), y + radius * sin(angle)] };
}

/** Section 7 of the paper: pot a ball, or meet any other goal, in one shot. */
export function createPoolTask({
  name,
  layout,
  physics,
  cuePotted,
  randomSpeed,
}: PoolSpec): Task<PoolProblem, ShotDetail> {
  return {
    name,
    briefing: [
      `${TABLE_BRIEFING} A shot strikes the cue ball with the stick, and has five parameters.`,
      "V: the speed of the stick, from 0 to 5 m/s.",
      "theta: the stick's angle above the table, from 0 (level) to 90 degrees.",
      "phi: the direction of the cue ball, from 0 to 360 degrees: 0 is +x, 90 is +y, 180 is -x and 270 is -y.",
      "a: side spin, from -1 (strike right of centre) to 1 (left of centre).",
      "b: top spin, from -1 (strike below centre) to 1 (above centre).",
    ].join("\n"),
    fields: FIELDS,
    metrics: typeof layout === "string" || layout.goal.pot ? POT_METRICS : [],
    getInitialMetrics,
    problemCount: typeof layout === "string" ? undefined : 1,
    draw(random, { index }): PoolProblem {
      if (typeof layout !== "string") return { ...layout, physics };
      const pocket = POCKET_IDS[index % POCKET_IDS.length];
      return {
        balls: drawBalls(layout, random),
        goal: { pot: [{ ball: "red", pocket }] },
        physics,
      };
    },
    question: ({ balls, goal, request }) =>
      `The balls are at: ${describeBoard(balls)}\n${request ?? describeGoal(goal)}`,
    simulate({ balls, goal }, answer): Outcome<ShotDetail> {
      const trace = traceShot({ balls, shot: parseShot(answer), physics });
      const { result } = trace;
      const judgement = judge(goal, result);
      const [pot] = goal.pot ?? [];
      const sentences = [
        ...describeEvents(result),
        judgement.met ? "The shot succeeded." : `The shot failed. ${judgement.why}`,
      ];
      return {
        verdict: judgement.met
          ? "success"
          : judgement.cuePotted && !mayPotCue(goal)
            ? cuePotted
            : "miss",
        ...(pot && { credit: computeCredit(trace, pot.ball, pot.pocket) }),
        detail: {
          physics,
          events: result.events.slice(0, STORED_EVENTS),
          final: result.final,
          sentences,
        },
      };
    },
    feedback: (_, { verdict, detail }) =>
      `${detail.sentences.join(" ")} The balls ended at: ${describeBoard(detail.final)}` +
      (verdict === "success" ? "" : "\nThe balls are now back where they started."),
    randomAnswer: (random) => randomShot(random, randomSpeed),
  };
}
