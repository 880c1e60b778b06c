import { InputError, withErrorSource } from "../../../core/errors.js";
import { terrainFromCsv } from "../../../physics/terrain/points.js";
import {
  isColumnMajor,
  loadMapEngines,
  type MapCells,
  MapEvaluator,
} from "../../../sweep/map-evaluator.js";
import { type MapPlan, planMap } from "../../../sweep/map-plan.js";

/** A job returns after this long, so that a costly map shows progress and can be cancelled. */
const TIME_SLICE_MS = 100;
const CELLS_PER_CLOCK_READ = 32;
/** Two compared maps at two grid sizes. */
const MAX_CACHE_SIZE = 4;

const cache = new Map<string, { plan: MapPlan; evaluator: MapEvaluator }>();

/** Returns the plan and evaluator of the `MapSpec` in `specJson`, which consecutive jobs share. */
async function loadEvaluator(
  specJson: string,
): Promise<{ plan: MapPlan; evaluator: MapEvaluator }> {
  let entry = cache.get(specJson);
  if (entry === undefined) {
    const plan = planMap(JSON.parse(specJson));
    await loadMapEngines(plan);
    entry = { plan, evaluator: new MapEvaluator(plan) };
    cache.set(specJson, entry);
    if (cache.size > MAX_CACHE_SIZE) cache.delete([...cache.keys()][0]);
  }
  return entry;
}

/**
 * Evaluates the cells of a square map from `start` to `end` (exclusive), in the order that
 * `isColumnMajor` selects. Returns only the first of them if they take over `TIME_SLICE_MS`.
 */
export async function evaluateBand(
  specJson: string,
  start: number,
  end: number,
): Promise<MapCells> {
  const { plan, evaluator } = await loadEvaluator(specJson);
  const xs = plan.x.values;
  const ys = plan.y.values;
  const byColumn = isColumnMajor(plan);
  const values = new Float64Array(end - start);
  const statuses = new Uint8Array(end - start);
  const deadline = performance.now() + TIME_SLICE_MS;
  let count = 0;
  while (count < values.length) {
    const position = (start + count) % xs.length;
    const line = (start + count - position) / xs.length;
    values[count] = byColumn
      ? evaluator.evaluatePoint(xs[line], ys[position])
      : evaluator.evaluatePoint(xs[position], ys[line]);
    statuses[count++] = evaluator.status;
    if (count % CELLS_PER_CLOCK_READ === 0 && performance.now() > deadline) break;
  }
  return { values: values.slice(0, count), statuses: statuses.slice(0, count) };
}

/** The metric at exactly (`x`, `y`), with its index of `CELL_STATUSES`. */
export async function evaluatePoint(
  specJson: string,
  x: number,
  y: number,
): Promise<{ value: number; status: number }> {
  const { evaluator } = await loadEvaluator(specJson);
  return { value: evaluator.evaluatePoint(x, y), status: evaluator.status };
}

/** Every job of a map carries its terrain, so a larger file would stall the page. */
const MAX_TERRAIN_BYTES = 5_000_000;

/** Parses a CSV file with the columns x and y (m). */
export async function readTerrain(file: File): Promise<{ x: number[]; y: number[] }> {
  if (file.size > MAX_TERRAIN_BYTES)
    throw new InputError(
      `${file.name} has ${file.size} bytes, and the Explorer reads at most ${MAX_TERRAIN_BYTES}. Use simlm sweep --terrain.`,
    );
  const csv = await file.text();
  return withErrorSource(file.name, () => terrainFromCsv(csv)) as { x: number[]; y: number[] };
}
