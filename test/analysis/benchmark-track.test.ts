import { join } from "node:path";
import { expect, test } from "vitest";
import { computeStandings } from "../../lib/analysis/leaderboard.js";
import { getTrack } from "../../lib/analysis/tracks.js";
import {
  loadRuns,
  parameterEstimates,
  readableStandings,
  results,
  run,
  verify,
} from "../../lib/index.js";
import { createTemporaryDirectory } from "../support/cli.js";
import { createMockModel } from "../support/mock-model.js";

/** Answers `aim` with a fixed throw, and `identify` with a fixed guess except in one trial of four. */
function respond({ schema, seed }) {
  if (schema.properties.height) return '{"height": 10, "horizontal_velocity": 12}';
  return seed % 4 === 0 ? "No idea." : '{"gravity": "10 m/s^2", "restitution": 0.8}';
}

test("a run of the preset verifies, and has a column for each task and an estimate for each parameter", async () => {
  const out = join(createTemporaryDirectory(), "mine");
  await run({
    preset: "benchmark",
    methods: ["cot"],
    trials: 40,
    model: createMockModel(respond),
    out,
  });
  expect(await verify(out)).toMatchObject([{ verified: true }]);
  const runs = await loadRuns(out);
  const cells = results(runs);

  const track = { ...getTrack("benchmark-v1"), solvers: {} };
  const standings = await computeStandings(runs, [track]);
  expect(standings).toMatchObject([
    {
      rank: 1,
      trials: 240,
      aimEasySuccessRate: cells[0].successRate,
      identifyHardSuccessRateHigh: cells[5].successRateHigh,
    },
  ]);
  const [row] = readableStandings(standings);
  expect(track.tasks.map((task) => row[task])).toEqual(
    cells.map(({ successRate }) => `${(100 * successRate).toFixed(0)}%`),
  );
  expect(cells.some(({ successes }) => successes > 0)).toBe(true);
  expect(Object.keys(row).filter((key) => /error/i.test(key))).toEqual([]);

  const expected = runs[0].trials
    .filter(({ task }) => task.startsWith("identify"))
    .flatMap(({ task, index, problem, attempts: [{ answer }] }) => [
      {
        task,
        trial: index,
        parameter: "gravity",
        unit: "m/s²",
        trueValue: problem.hidden.gravity,
        estimate: answer ? 10 : null,
      },
      {
        task,
        trial: index,
        parameter: "restitution",
        unit: "",
        trueValue: problem.hidden.restitution,
        estimate: answer ? 0.8 : null,
      },
    ]);
  expect(new Set(expected.map(({ estimate }) => estimate))).toEqual(new Set([10, 0.8, null]));
  expect(parameterEstimates(runs)).toMatchObject(expected);
});
