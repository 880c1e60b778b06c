import { expect, test } from "vitest";
import {
  createDifferenceRequest,
  subtractMaps,
} from "../../lib/site/client/explorer/difference.js";
import {
  createPendingGrid,
  fillPendingCells,
  planWithoutContext,
  sliceGrid,
  writeBand,
} from "../../lib/site/client/shared/map-grid.js";
import { evaluatePasses } from "../../lib/site/client/shared/map-passes.js";
import { evaluateBand } from "../../lib/site/client/worker/map-jobs.js";
import { MapEvaluator } from "../../lib/sweep/map-evaluator.js";
import { planMap } from "../../lib/sweep/map-plan.js";

const createRequest = (spec) => ({ spec, plan: planWithoutContext(spec) });
const evaluateFullMap = (spec) => ({
  size: spec.size,
  ...new MapEvaluator(planMap(spec)).evaluateRows(),
});

/** Evaluates a map with jobs that return at most 37 cells, as if their time slice had ended. */
async function collectProgress(request) {
  const reports = [];
  await evaluatePasses(
    request,
    (specJson, start, end) => evaluateBand(specJson, start, Math.min(end, start + 37)),
    (progress) => reports.push(progress),
  );
  return reports.at(-1);
}

test.for([
  [{ settings: { terrain: "sine" }, y: { name: "height", range: [-5, 5] }, size: 70 }, [64, 70]],
  [{ x: "difficulty", metric: "sensitivity", size: 15 }, [12, 15]],
])("partial bands assemble into the whole map: %j", async ([spec, passSizes]) => {
  const { grid, passes, fraction } = await collectProgress(createRequest(spec));
  expect([passes.map(({ size }) => size), fraction]).toEqual([passSizes, 1]);
  expect(grid).toEqual(evaluateFullMap(spec));
});

test("the difference of two maps equals the map with versus", async () => {
  const requests = ["exact", "pymunk"].map((engine) =>
    createRequest({ settings: { engine }, y: { name: "height", range: [-1, 1] }, size: 12 }),
  );
  const request = createDifferenceRequest(...requests);
  const { grid } = subtractMaps(request, ...(await Promise.all(requests.map(collectProgress))));
  expect(grid).toEqual(evaluateFullMap(request.spec));
});

test("pending cells take the nearest coarse cell, and a slice is the nearest row or column", () => {
  const coarse = { size: 2, values: Float64Array.of(1, 2, 3, 4), statuses: new Uint8Array(4) };
  const grid = createPendingGrid(4);
  writeBand(grid, { values: Float64Array.of(8, 9), statuses: new Uint8Array(2) }, 0, true);
  const filled = fillPendingCells(grid, coarse);
  expect([...filled.values]).toEqual([8, 1, 2, 2, 9, 1, 2, 2, 3, 3, 4, 4, 3, 3, 4, 4]);
  expect([...sliceGrid(filled, "x", 0.4).values]).toEqual([9, 1, 2, 2]);
  expect([...sliceGrid(filled, "y", 0.1).values]).toEqual([8, 9, 3, 3]);
  expect(sliceGrid(filled, "x", 1.5)).toBeUndefined();
});
