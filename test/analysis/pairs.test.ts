import { expect, test } from "vitest";
import { difference, referenceRun, trialRows, trialsNeeded } from "../../lib/index.js";

async function getRows(name, options) {
  const run = await referenceRun({ tasks: ["flat-varied"], methods: ["random"], ...options });
  return trialRows({ ...run, name });
}
const PAIRED = { paired: true };

test.for([{ seed: 1 }, { range: [1, 3] }])(
  "rows of two runs that differ in %o do not differ from themselves",
  async (options) => {
    const rows = [...(await getRows("a")), ...(await getRows("b", options))];
    expect(difference(rows, rows.toReversed(), PAIRED)).toMatchObject({
      trials: 200,
      errorGap: 0,
      errorP: 1,
      successP: 1,
      errorRatioLow: 1,
      errorRatioHigh: 1,
      detectableErrorGap: 0,
    });
  },
);

test("trials pair only on the same problem, and only once", async () => {
  const rows = await getRows("a");
  expect(difference(rows, await getRows("b", { seed: 1 }), PAIRED)).toMatchObject({
    trials: 0,
    errorP: null,
    successP: null,
    noInterval: "no two trials have the same problem",
  });
  const sameProblems = [...(await getRows("b")), ...(await getRows("c"))];
  expect(difference(sameProblems, rows, PAIRED).trials).toBe(100);
  const terrains = ["sine", "flat"].map((terrain) =>
    getRows(terrain, { tasks: ["custom"], terrain }),
  );
  expect(difference(...(await Promise.all(terrains)), PAIRED).trials).toBe(0);
});

test("the detectable gap, trials needed and ratio interval use the variance of the test", async () => {
  const baseline = await getRows("a", { methods: ["constant"] });
  // The differences alternate between -0.5 and 1.5 m: mean 0.5 m, variance 100/99 m².
  const rows = baseline.map((row, index) => ({
    ...row,
    cappedError: row.cappedError + 0.5 + (-1) ** index,
  }));
  const paired = difference(rows, baseline, PAIRED);
  const unpaired = difference(rows, baseline);
  expect(paired.detectableErrorGap).toBeCloseTo((1.959964 + 0.841621) * Math.sqrt(1 / 99), 5);
  expect(paired.trialsNeeded).toBe(trialsNeeded(0.5, Math.sqrt(100 / 99), 0));
  expect([paired.errorRatioLow > 1, unpaired.errorRatioLow > 1]).toEqual([true, false]);
  expect(unpaired.trialsNeeded).toBe(Math.ceil(100 * (unpaired.detectableErrorGap / 0.5) ** 2));
});
