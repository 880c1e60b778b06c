export {
  type Difference,
  type DifferenceOptions,
  difference,
} from "./compare.js";
export { type Comparison, comparisons } from "./comparisons.js";
export { type GainComparison, gainComparisons } from "./gains.js";
export { readableStandings, type Standing } from "./leaderboard.js";
export { type ParameterEstimate, parameterEstimates } from "./parameter-estimates.js";
export { readableComparisons, readableResults } from "./readable.js";
export { readableGainComparisons } from "./readable-gains.js";
export { copyExampleRun, referenceRun } from "./reference.js";
export { type CellResult, results, resultsByAttempt, type Summary, summarise } from "./results.js";
export { type TrialRow, trialRows } from "./rows.js";
export { medianTrial, onlyCells } from "./select.js";
export { computeStudyCurves } from "./study-curves.js";
