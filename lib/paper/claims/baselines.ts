import { referenceRun } from "../../analysis/reference.js";
import { trialRows } from "../../analysis/rows.js";
import { formatMetres } from "../../core/format.js";
import type { PlanOptions } from "../../experiment/plan-options.js";
import { PROTOCOLS } from "../../experiment/protocols.js";
import { dropMissing, type Interval, meanInterval } from "../../stats/intervals.js";
import { RANDOM_RANGE } from "../../tasks/throw/spec.js";
import type { Published } from "../published.js";
import {
  type Claim,
  type ClaimDraft,
  createExactInterval,
  evaluateCount,
  evaluateEstimate,
} from "./claim.js";
import { completeClaims } from "./links.js";
import { computeMethodGaps, findSmallestGap } from "./table-1.js";

const place = "Table 1";
const TERRAIN_LABELS: Record<string, string> = { flat: "flat ground", sine: "the sine" };
/** The sampling range of h and v is prior knowledge that the models lack, so several are tested. */
const RANGES: [number, number][] = [[1, 10], RANDOM_RANGE, [1, 50]];

/** A solver's errors (m) on the authors' simulator, with at most `allowed` throws in a trial. */
async function simulateErrors(
  method: string,
  allowed: number,
  options: PlanOptions,
): Promise<number[]> {
  const { engine } = PROTOCOLS.released.throw;
  const run = await referenceRun({ methods: [method], engine, trials: 1, ...options });
  return dropMissing(trialRows(run, { allowed }).map(({ error }) => error));
}

function estimateStandardDeviation(errors: number[]): Interval {
  const mean = meanInterval(errors).value ?? 0;
  const { value, low, high } = meanInterval(errors.map((error) => (error - mean) ** 2));
  const takeSquareRoot = (variance: number | null): number | null =>
    variance && Math.sqrt(variance);
  return { value: takeSquareRoot(value), low: takeSquareRoot(low), high: takeSquareRoot(high) };
}

/** Compares Table 1 with reference solvers. The `random` solver runs `trials` trials in each cell. */
export async function evaluateBaselineFindings(
  table: Published["table1"],
  trials: number,
): Promise<Claim[]> {
  const { simulations, tolerance } = PROTOCOLS.paper.throw;
  const getMinError = (task: string): number =>
    Math.min(...table.filter((cell) => cell.task === task).map(({ meanError }) => meanError));
  const randomClaims: ClaimDraft[] = [];
  for (const range of RANGES) {
    for (const [task, terrainLabel] of Object.entries(TERRAIN_LABELS)) {
      const errors = await simulateErrors("random", simulations, { tasks: [task], trials, range });
      randomClaims.push({
        id: `random-${task}-${range[1]}`,
        place,
        published: formatMetres(getMinError(task)),
        claim: `The best of ${simulations} random throws, with h and v in ${range.join("–")}, beats every cell on ${terrainLabel}.`,
        ...evaluateEstimate(meanInterval(errors), { max: getMinError(task) }, formatMetres),
      });
    }
  }
  const [constant] = await simulateErrors("constant", 1, { tasks: ["flat"] });
  const [rescaled] = await simulateErrors("secant", 2, { tasks: ["flat"] });
  const smallestGap = findSmallestGap(table);
  const singleThrowErrors = await simulateErrors("random", 1, {
    tasks: [smallestGap.task],
    trials,
  });
  const gaps = computeMethodGaps(table);
  const positiveGaps = gaps.filter(({ gap }) => gap > 0);
  return completeClaims(
    [
      ...randomClaims,
      {
        id: "constant",
        place,
        published: formatMetres(getMinError("flat")),
        claim: "The constant answer h = v = 10 beats every cell on flat ground.",
        ...evaluateEstimate(
          createExactInterval(constant),
          { max: getMinError("flat") },
          formatMetres,
        ),
        note: "It can only because the target never varies.",
      },
      {
        id: "rescaling",
        place,
        published: formatMetres(getMinError("flat")),
        claim: "Scaling v by target / landing solves flat ground on the second throw.",
        ...evaluateEstimate(createExactInterval(rescaled), { max: tolerance }, formatMetres),
      },
      {
        id: "simlm-sometimes-worse",
        place,
        source: "published",
        claim: "In some cells SimLM is worse than CoT.",
        ...evaluateCount(
          "some",
          gaps.map(({ gap }) => gap > 0),
          "pairs of cells",
        ),
        note: positiveGaps
          .map(({ model, task, examples }) => `${model}, ${task}, ${examples}-shot`)
          .join("; "),
      },
      {
        id: "narrowest-gap",
        place: "§5",
        claim:
          "The narrowest gap is significant only if errors vary less than a random throw's do.",
        published: `a gap of ${formatMetres(smallestGap.gap)}, which needs a deviation under ${formatMetres(smallestGap.deviation)}`,
        ...evaluateEstimate(
          estimateStandardDeviation(singleThrowErrors),
          { min: smallestGap.deviation },
          formatMetres,
        ),
        note: `The standard deviation of one throw's error on ${TERRAIN_LABELS[smallestGap.task]}, with h and v in ${RANDOM_RANGE.join("–")}. It is grounds for doubt, and no measure of ${smallestGap.model}.`,
      },
    ],
    { kind: "finding", part: "findings", source: "reference" },
  );
}
