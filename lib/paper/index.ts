export { CLAIM_KINDS, type Claim } from "./claims/claim.js";
export { summariseFindings } from "./claims/findings.js";
export { claimsLedger, countVerdicts, readableClaims } from "./claims/ledger.js";
export { formatModelClaims, type ModelClaim, modelClaims } from "./claims/models.js";
export { CLAIM_RULES, compareRates } from "./claims/rules.js";
export { evaluatePoolClaims } from "./claims/table-2.js";
export { difficultyRatios, readableRatios } from "./difficulty-ratios.js";
export { droppedBallRun } from "./dropped-ball.js";
export {
  type FeedbackEffect,
  feedbackEffects,
  readableFeedbackEffects,
} from "./feedback-effects.js";
export { feedbackResponses, readableFeedbackResponses } from "./feedback-responses.js";
export {
  type PoolRate,
  publishedPoolRates,
  randomPoolRates,
  readablePoolRates,
  simulateRandomPoolBaselines,
} from "./pool-rates.js";
export type { Published } from "./published.js";
export { ratioSplits, readableRatioSplits } from "./ratio-splits.js";
export { readableRevisionKinds, revisionKinds } from "./revision-kinds.js";
export { doneClaims, readableDoneClaims, readableRevisions, revisions } from "./revisions.js";
export { controlComparisons, resultsBySimulations } from "./simulations.js";
export { modelSizes, readableTable1 } from "./table-1.js";
export { measureTerrain, type TerrainMeasure } from "./terrain-difficulty.js";
