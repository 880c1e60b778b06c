import { InputError, requireFinite } from "../../core/errors.js";
import { roundToSignificant } from "../../core/format.js";
import { CONSTANTS } from "../../physics/pool/constants.js";
import { describeGoal, type Goal, parseGoal } from "../../physics/pool/goal.js";
import { GoalTester, type Puzzle } from "../../physics/pool/goal-tester.js";
import { type Balls, MAX_V, parseLayout, parsePhysics } from "../../physics/pool/input.js";
import { computeCredit } from "../../physics/pool/judge.js";
import { STROKE_ERROR } from "../../physics/pool/solve.js";
import { TABLE } from "../../physics/pool/table.js";
import { traceShot } from "../../physics/pool/trace.js";
import { classifyShot, OUTCOMES } from "../shot-map.js";
import {
  type MapAxis,
  type MapMetric,
  type MapSettings,
  type MapSimulator,
  type MapSystem,
  PROBABILITY_METRIC,
  STATUS_CODES,
} from "../system.js";

const SHOT_AXES: MapAxis[] = [
  {
    name: "V",
    label: "Stick speed V",
    unit: "m/s",
    limits: [0, MAX_V],
    range: [0, MAX_V],
    value: 2,
    noise: STROKE_ERROR.V,
  },
  {
    name: "theta",
    label: "Elevation θ",
    unit: "degrees",
    limits: [0, 90],
    range: [0, 90],
    value: 0,
    noise: STROKE_ERROR.theta,
  },
  {
    name: "phi",
    label: "Heading φ",
    unit: "degrees",
    range: [0, 360],
    value: 90,
    noise: STROKE_ERROR.phi,
  },
  {
    name: "a",
    label: "Side spin a",
    unit: "",
    limits: [-1, 1],
    range: [-1, 1],
    value: 0,
    noise: STROKE_ERROR.a,
  },
  {
    name: "b",
    label: "Top spin b",
    unit: "",
    limits: [-1, 1],
    range: [-1, 1],
    value: 0,
    noise: STROKE_ERROR.b,
  },
];

/** Two axes for each ball, such as `red.x` and `red.y`. */
const listBallAxes = (balls: Balls): MapAxis[] =>
  Object.entries(balls).flatMap(([id, position]) =>
    [TABLE.width, TABLE.length].map(
      (size, index): MapAxis => ({
        name: `${id}.${"xy"[index]}`,
        label: `${"xy"[index]} of the ${id} ball`,
        unit: "m",
        range: [CONSTANTS.R, size - CONSTANTS.R],
        value: position[index],
      }),
    ),
  );

/** `coordinates` are in the order of `listBallAxes`. */
const createBalls = (ids: string[], coordinates: ArrayLike<number>): Balls =>
  Object.fromEntries(ids.map((id, i) => [id, [coordinates[2 * i], coordinates[2 * i + 1]]]));

/** Moves coordinates such as `red.x` from `settings` into its `balls`. */
function resolveSettings(settings: MapSettings): MapSettings {
  const { ids } = parseLayout(settings.balls);
  const resolved = { ...settings };
  const coordinates = listBallAxes(settings.balls as Balls).map(({ name, value }) => {
    delete resolved[name];
    return requireFinite(name, settings[name] ?? value);
  });
  const balls = createBalls(ids, coordinates);
  parseLayout(balls);
  const physics = parsePhysics(settings.physics as string | undefined);
  return { ...resolved, balls, goal: parseGoal(settings.goal, balls), physics };
}

const OUTCOME_METRIC: MapMetric = {
  name: "outcome",
  label: "Outcome",
  unit: "",
  scale: "categorical",
  categories: OUTCOMES,
};
const NEAREST_METRIC: MapMetric = {
  name: "nearest",
  label: "Nearest approach to the pocket",
  unit: "m",
  scale: "sequential",
  tolerance: 0,
};

class PoolSimulator implements MapSimulator {
  status = 0;
  /** Undefined while the layout is impossible. */
  private tester: GoalTester | undefined;
  private balls: Balls;
  private readonly hasBallAxis: boolean;
  private coordinates: Float64Array = new Float64Array(0);

  constructor(
    private readonly puzzle: Puzzle,
    private readonly quantity: string,
    axisNames: readonly string[],
  ) {
    this.balls = puzzle.balls;
    this.tester = new GoalTester(puzzle);
    this.hasBallAxis = listBallAxes(puzzle.balls).some(({ name }) => axisNames.includes(name));
  }

  simulate(point: Float64Array): number {
    if (this.hasBallAxis) this.setLayout(point.slice(SHOT_AXES.length));
    const { tester, balls, quantity } = this;
    this.status = tester ? 0 : STATUS_CODES["impossible-layout"];
    if (!tester) return Number.NaN;
    const shot = { V: point[0], theta: point[1], phi: point[2], a: point[3], b: point[4] };
    if (quantity === "outcome") return classifyShot(tester, shot);
    if (quantity === "success") return tester.meets(shot) ? 1 : 0;
    const [{ ball, pocket }] = tester.goal.pot ?? [];
    return computeCredit(traceShot({ balls, shot, physics: tester.physics }), ball, pocket).nearest;
  }

  private setLayout(coordinates: Float64Array): void {
    if (coordinates.every((value, index) => value === this.coordinates[index])) return;
    this.coordinates = coordinates;
    this.balls = createBalls(Object.keys(this.balls), coordinates);
    try {
      this.tester = new GoalTester({ ...this.puzzle, balls: this.balls });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.tester = undefined;
    }
  }
}

function describeSettings(settings: MapSettings, axisNames: readonly string[]): string[] {
  const { balls, goal, physics } = settings as Puzzle;
  const positions = Object.entries(balls).map(([id, position]) => {
    const coordinates = ["x", "y"].map((name, index) =>
      axisNames.includes(`${id}.${name}`) ? name : roundToSignificant(position[index], 6),
    );
    return `${id} at (${coordinates.join(", ")})`;
  });
  return [describeGoal(goal).replace(/\.$/, ""), `${physics} physics`, ...positions];
}

function formatArguments({ balls, physics, ...remaining }: MapSettings) {
  const flags = Object.entries(balls as Balls).flatMap(([id, point]) => [
    "--ball",
    `${id}=${point}`,
  ]);
  const { pot, ...otherParts } = remaining.goal as Goal;
  if (pot && Object.values(otherParts).every((part) => part === undefined)) {
    flags.push(...pot.flatMap(({ ball, pocket }) => ["--pot", `${ball}:${pocket}`]));
    delete remaining.goal;
  }
  if (physics !== parsePhysics()) flags.push("--physics", String(physics));
  return { flags, remaining };
}

/** A pool shot, tested against a goal. */
export const POOL_SYSTEM: MapSystem<Puzzle> = {
  name: "pool",
  optionNames: ["balls", "goal", "physics"],
  defaultAxes: { x: "phi", y: "V" },
  defaultSize: 300,
  resolveSettings,
  listAxes: ({ balls }) => [...SHOT_AXES, ...listBallAxes(balls as Balls)],
  listMetrics: ({ goal }) => [
    OUTCOME_METRIC,
    ...((goal as Goal).pot?.length ? [NEAREST_METRIC] : []),
    PROBABILITY_METRIC,
  ],
  describeSettings,
  formatArguments,
  prepare: ({ balls, goal, physics }) => ({ balls, goal, physics }) as Puzzle,
  createSimulator: (puzzle, quantity, axisNames) => new PoolSimulator(puzzle, quantity, axisNames),
};
