import { expect, test } from "vitest";
import { loadRuns, referenceRun, simulateShot } from "../../lib/index.js";
import { createGame, DEFAULTS } from "../../lib/site/client/play/game.js";
import {
  appendMove,
  formatMove,
  replayMoves,
  STOP_MOVE,
} from "../../lib/site/client/play/moves.js";
import { selectModelRows } from "../../lib/site/client/play/opponents.js";
import { pickBall } from "../../lib/site/client/views/pool/pick-ball.js";
import { runSolverOnProblem } from "../../lib/site/client/worker/solver-trials.js";
import { buildRunIndex } from "../../lib/site/run-index.js";
import { computeFlatVelocity, runWithMockModel } from "../support/mock-model.js";

test("moves replay to the same attempts, and end with the trial", async () => {
  const { trial } = await createGame(DEFAULTS);
  const answer = { height: 10, horizontal_velocity: computeFlatVelocity(50.5) };
  const moves = appendMove("1e-7,-4", formatMove(trial, answer));
  expect(replayMoves(trial, "")).toEqual({ attempts: [], isFinished: false });
  expect(replayMoves(trial, moves)).toMatchObject({
    attempts: [{}, { answer, outcome: { error: expect.closeTo(0.5, 6) } }],
    isFinished: false,
  });
  const stopped = replayMoves(trial, `${appendMove(moves, STOP_MOVE)}_3,3`);
  expect(stopped).toMatchObject({ attempts: [{}, {}, { answer, done: true }], isFinished: true });
  expect(replayMoves(trial, Array(9).fill("3,3").join("_")).attempts).toHaveLength(6);
});

test("an impossible answer or a malformed move is refused", async () => {
  const { trial } = await createGame(DEFAULTS);
  expect(() => formatMove(trial, { height: -1, horizontal_velocity: 5 })).toThrow("impossible");
  for (const moves of ["10", "10,", "a,b", "1,2,3", STOP_MOVE])
    expect(() => replayMoves(trial, moves)).toThrow("must be 2 numbers");
});

test("a pool game is ranked only against a model's trial of the same problem", async () => {
  async function createSource(seed) {
    const { out } = await runWithMockModel(() => '{"V":2,"theta":0,"phi":90,"a":0,"b":0}', {
      tasks: ["pool"],
      methods: ["cot"],
      trials: 3,
      seed,
    });
    const [run] = await loadRuns(out);
    const runIndex = await buildRunIndex(
      async (filterTrial) => ({ ...run, trials: run.trials.map(filterTrial) }),
      () => {},
    );
    return { ...runIndex, loadChunk: async () => run.trials };
  }
  const sources = [await createSource(0), await createSource(1)];
  const selectRows = async (trial) =>
    selectModelRows(sources, await createGame({ ...DEFAULTS, task: "pool", trial }), true);
  expect(await selectRows("2")).toMatchObject([{ entries: [{ trialIndex: 2 }] }]);
  expect(await selectRows("3")).toEqual([]);
});

test("a solver plays the given problem in every trial, with different random streams", async () => {
  const { trials } = await referenceRun({ tasks: ["pool"], methods: ["ghost-ball"], trials: 3 });
  const { problem, attempts } = trials[2];
  const options = { task: "pool", protocol: "paper", problem, trialCount: 2 };
  const ghost = await runSolverOnProblem({ ...options, solver: "ghost-ball" });
  expect(ghost.trials.map((trial) => trial.attempts)).toEqual([attempts, attempts]);
  const [first, second] = (await runSolverOnProblem({ ...options, solver: "random" })).trials;
  expect(first.attempts[0].answer).not.toEqual(second.attempts[0].answer);
});

test("after a shot, a ball is picked where it stopped or at its outline", () => {
  const balls = { cue: [0.5, 0.5], red: [0.2, 1.6] };
  const problem = { balls, goal: { pot: [{ ball: "red", pocket: "rt" }] }, physics: "corrected" };
  const shot = { V: 0.3, phi: 80, theta: 0, a: 0, b: 0 };
  const { final } = simulateShot({ balls, shot, physics: "corrected" });
  const restingCue = final.cue.map((value) => expect.closeTo(value, 9));
  expect(pickBall(problem, shot, final.cue)).toEqual({
    id: "cue",
    balls: { ...balls, cue: restingCue },
  });
  expect(pickBall(problem, shot, balls.cue)).toEqual({ id: "cue", balls });
  expect(pickBall(problem, undefined, final.cue)).toBeUndefined();
});
