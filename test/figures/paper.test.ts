import { expect, test } from "vitest";
import { poolRatesFigure, terrainMeasuresFigure, verdictsFigure } from "../../lib/figures/index.js";
import {
  claimsLedger,
  InputError,
  loadPublished,
  measureTerrain,
  publishedPoolRates,
  randomPoolRates,
} from "../../lib/index.js";
import { runWithMockModel } from "../support/mock-model.js";
import { expectSnapshot } from "./snapshot.js";

test("pool rates of each source, with a rate of 0 and a cell that has no trials", async () => {
  const formatMiss = () => JSON.stringify({ V: 0.01, theta: 0, phi: 0, a: 0, b: 0 });
  const [cell] = (await runWithMockModel(formatMiss, { tasks: ["pool"], trials: 6 })).cells;
  const figure = poolRatesFigure([
    ...publishedPoolRates(loadPublished()).slice(-3),
    ...randomPoolRates({ trials: 3000, shots: 2 }),
    { ...cell, run: "mine", model: "<b>$x$</b>" },
    { ...cell, trials: 0 },
  ]);
  expect(figure.rows.map(({ source, shots }) => `${source} ${shots}`)).toEqual([
    "published 1 or 4",
    "published 4",
    "published 1 or 4",
    "reference 1",
    "reference 2",
    "measured 4",
  ]);
  expect(figure.width).toBe(700);
  await expectSnapshot(figure, "pool-rates");
});

test("terrain measures are plotted at the paper's d", async () => {
  const measures = ["flat", "difficulty-10", "difficulty-1", { kind: "blend", d: 0.5 }].map(
    (terrain) => measureTerrain({ terrain }, { throws: 2000, range: [1, 20] }),
  );
  const figure = terrainMeasuresFigure(measures);
  expect(figure.rows.map(({ d }) => d)).toEqual([undefined, 1, 0, 0.5]);
  await expectSnapshot(figure, "terrain-measures");
  expect(() => terrainMeasuresFigure([])).toThrow(InputError);
});

test("verdicts are stacked by kind, without our own statements", async () => {
  const ledger = await claimsLedger(loadPublished(), { trials: 50, poolTrials: 500 });
  const figure = verdictsFigure(ledger);
  const plottedCount = figure.data.flatMap(({ x }) => x).reduce((sum, count) => sum + count);
  expect(plottedCount).toBe(ledger.filter(({ kind }) => kind !== "finding").length);
  await expectSnapshot(figure, "verdicts");
});
