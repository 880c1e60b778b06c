import { readableStandings, type Standing } from "../../analysis/leaderboard.js";
import { formatInterval } from "../../analysis/readable.js";
import { referenceRun } from "../../analysis/reference.js";
import { results } from "../../analysis/results.js";
import { formatPercent } from "../../core/format.js";
import { formatTable } from "../../core/table.js";
import { VARIED_TRACK } from "../../experiment/presets.js";
import { PROTOCOLS } from "../../experiment/protocols.js";
import type { Throw } from "../../physics/bounce/engine.js";
import { loadPublished } from "../../store/package-data.js";
import { typesetMetres } from "../format.js";
import { formatLink, type LessonPart } from "./lesson-physics.js";

const VARIED_TRIALS = 200;

async function buildPlayPart(): Promise<LessonPart> {
  const { trials } = await referenceRun({
    tasks: ["flat", "sine"],
    methods: ["secant"],
    trials: 1,
  });
  const [flat, sine] = trials.map(({ attempts }) =>
    attempts
      .flatMap(({ outcome }) =>
        outcome?.error === undefined ? [] : typesetMetres((outcome.detail as Throw).landing),
      )
      .join(", "),
  );
  const varied = await referenceRun({
    tasks: VARIED_TRACK,
    methods: ["secant"],
    trials: VARIED_TRIALS,
  });
  const [onFlat, onSine] = results(varied).map((cell) =>
    formatInterval(cell, "successRate", { percent: true }),
  );
  return {
    title: "Take the model's place",
    minutes: 15,
    questions: [
      {
        question: `${formatLink("Play on flat ground", "Play", { task: "flat" })}, with up to ${PROTOCOLS.paper.throw.answers} answers. Use only the feedback, not your formula. Write down your rule for choosing the next throw.`,
        answer: `A good rule keeps the height, and multiplies the velocity by target ÷ landing. The \`secant\` solver applies that rule to a random first throw, and its throws land at ${flat}.`,
      },
      {
        question: `${formatLink("Play on the sine wave", "Play", { task: "sine" })} with the same rule. What does the rule assume, and does that still hold?`,
        answer: `It assumes that the landing grows steadily with the velocity, but a slope can send the ball backwards. Here \`secant\` lands at ${sine}. One target may be lucky: over ${VARIED_TRIALS} trials with varied targets, it succeeds in ${onFlat} on flat ground and ${onSine} on the sine wave.`,
      },
    ],
  };
}

function buildEvaluationPart(standings: Standing[]): LessonPart {
  const board = standings.filter(
    (row) => row.protocol === "paper" && row.track === "varied-target",
  );
  const columns = ["source", "model", "method", "examples", "trials", "capped error (m)"];
  const rows = readableStandings(board).map((row) =>
    Object.fromEntries(columns.map((key) => [key, row[key]])),
  );
  const hasModel = board.some(({ source }) => source === "measured");
  const { table1 } = loadPublished();
  const formatMeanError = (method: string): string => {
    const errors = table1.filter((row) => row.method === method).map(({ meanError }) => meanError);
    return typesetMetres(errors.reduce((sum, error) => sum + error) / errors.length);
  };
  return {
    title: "Judge the model",
    minutes: 20,
    questions: [
      {
        question: `Read three ${formatLink("transcripts", "Transcripts")}, with the method \`simlm\` if there are any. Check one claim about physics in each. After a miss, does the next answer move the right way?`,
        answer:
          "Answers vary with the trials chosen. Credit a quoted sentence that is checked against the path beside it. A confident explanation is no evidence that the numbers were worked out.",
      },
      {
        question: `On ${formatLink("the leaderboard", "Leaderboard")}, note the capped error of \`random\`, \`secant\` and any model. Why are solvers with no language model listed? When may you say that one row beats another?`,
        answer: `${formatTable(rows, "markdown")}\n\n${hasModel ? "" : "No model is ranked on this track. "}The solvers show what luck or a one-line rule achieves with as many simulations. If two intervals do not overlap, the gap is unlikely to be chance.`,
      },
      {
        question: `In the paper's Table 1 (published), errors average ${formatMeanError("cot")} with one blind answer, and ${formatMeanError("simlm")} with a simulator and several answers. Does that prove that models learn from the simulator? Design a control.`,
        answer:
          "No: the number of answers changed as well. Allow as many answers with no feedback (`self-critique`), or with the feedback of another throw (`shuffled`), and see whether the gain remains.",
      },
    ],
  };
}

function buildPoolPart(standings: Standing[]): LessonPart {
  const solvers = standings.filter(
    ({ protocol, track, source }) =>
      protocol === "paper" && track !== "varied-target" && source === "reference",
  );
  const rates = solvers.map(
    (row) => `\`${row.method}\` ${formatInterval(row, "successRate", { percent: true })}`,
  );
  const best = Math.max(...loadPublished().table2.map(({ successRate }) => successRate));
  return {
    title: "Five unknowns: pool",
    minutes: 15,
    questions: [
      {
        question: `${formatLink("Play pool", "Play", { task: "pool" })}, and look at the map that follows. Then ask the search for a shot on ${formatLink("the practice table", "Play", { task: "practice" })}. The paper's best model pots ${formatPercent(best, 1)} of the time (published). How do the solvers on ${formatLink("the leaderboard", "Leaderboard")} compare, and is the comparison fair?`,
        answer: `${rates.join("; ")}. \`ghost-ball\` knows the geometry, and \`search\` may simulate thousands of shots, where a model has at most ${PROTOCOLS.paper.pool.answers}.`,
      },
      {
        question:
          "You are building an assistant for a pool player. Which part of the job would you give to a language model, and which to a simulator?",
        answer:
          "One good answer: the model turns a request in words into a goal, and a search over the simulator finds the numbers. That is the `planner` method.",
      },
    ],
  };
}

export const buildModelParts = async (standings: Standing[]): Promise<LessonPart[]> => [
  await buildPlayPart(),
  buildEvaluationPart(standings),
  buildPoolPart(standings),
];
