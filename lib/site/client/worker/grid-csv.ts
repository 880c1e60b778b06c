import { toCsv } from "../../../core/csv.js";
import type {
  FigureGrid,
  ShotGrid,
  SpecGrid,
  ThrowGrid,
  UniformAxis,
} from "../../../figures/base/grid.js";
import { buildErrorMapTraces } from "../../../figures/throw/error-map.js";
import { loadEngine } from "../../../physics/bounce/engines.js";
import { generateSweepCsv } from "../../../sweep/csv.js";
import { generateMapCsv } from "../../../sweep/map-csv.js";
import { loadMapEngines, MapEvaluator } from "../../../sweep/map-evaluator.js";
import { planMap } from "../../../sweep/map-plan.js";
import { createParameterMap } from "../../../sweep/map-result.js";
import { OUTCOMES } from "../../../sweep/shot-map.js";
import { successShare, sweepSync } from "../../../sweep/throw-sweep.js";

async function createThrowCsv(grid: ThrowGrid): Promise<string> {
  const { options, aim, hexagons } = grid;
  await loadEngine(options.engine);
  const sweep = sweepSync(options);
  if (successShare(sweep, aim) !== grid.successShare)
    throw new Error(
      `The setup of "${grid.label}" does not give the plotted map. Run its notebook again.`,
    );
  const csv = [...generateSweepCsv(sweep, aim)].join("");
  if (hexagons === undefined) return csv;
  // The figure draws a subset of a grid above 1,000 cells per side, so the bins are per drawn cell.
  const means = buildErrorMapTraces(sweep, aim, hexagons).z as (number | null)[][];
  const size = sweep.heights.length;
  const stride = Math.ceil(size / means.length);
  const getMean = (index: number): number | null =>
    means[Math.floor(index / size / stride)][Math.floor((index % size) / stride)];
  const [header, ...lines] = csv.trimEnd().split("\n");
  const rows = lines.map((line, index) => `${line},${getMean(index) ?? ""}\n`);
  return `${header},bin_mean_error\n${rows.join("")}`;
}

const getCentre = ({ first, last, count }: UniformAxis, index: number): number =>
  Number((first + ((last - first) * index) / (count - 1)).toPrecision(12));

function createShotCsv({ phi, V, outcomeRuns }: ShotGrid): string {
  const outcomes = outcomeRuns.split(" ").flatMap((run) => {
    const [outcome, count] = run.split("x").map(Number);
    return Array<string>(count).fill(OUTCOMES[outcome]);
  });
  return toCsv(
    outcomes.map((outcome, index) => ({
      phi: getCentre(phi, index % phi.count),
      V: getCentre(V, Math.floor(index / phi.count)),
      outcome,
    })),
  );
}

/** Generates the CSV of `grid`, with one line per cell. */
async function createMapCsv({ spec }: SpecGrid): Promise<string> {
  const plan = planMap(spec);
  await loadMapEngines(plan);
  return [...generateMapCsv(createParameterMap(plan, new MapEvaluator(plan).evaluateRows()))].join(
    "",
  );
}

function formatGridCsv(grid: FigureGrid): string | Promise<string> {
  if (grid.kind === "map") return createMapCsv(grid);
  return grid.kind === "throws" ? createThrowCsv(grid) : createShotCsv(grid);
}

export const createGridCsv = async (grid: FigureGrid): Promise<Blob> =>
  new Blob([await formatGridCsv(grid)], { type: "text/csv" });
