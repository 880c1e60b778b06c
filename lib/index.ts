export * from "./analysis/index.js";
export { loadStudy } from "./cli/study-file.js";
export { InputError } from "./core/errors.js";
export { createRandom, type Random } from "./core/random.js";
export { formatTable } from "./core/table.js";
export { getTaskMetrics } from "./experiment/metrics.js";
export type { Plugin } from "./experiment/plugins.js";
export { PROTOCOLS } from "./experiment/protocols.js";
export type { Run, StoredTrial } from "./log/reader.js";
export * from "./paper/index.js";
export * from "./parallel/index.js";
export * from "./physics/bounce/index.js";
export * from "./physics/pool/index.js";
export * from "./physics/terrain/index.js";
export { type ModelOptions, openModel } from "./providers/open.js";
export * from "./render/index.js";
export type { RunOptions, RunReport } from "./runner/options.js";
export { dryRun, run } from "./runner/run.js";
export type { StudyOptions, StudyReport } from "./runner/study/options.js";
export { dryRunStudy, runStudy } from "./runner/study/run.js";
export { fisher, holm, trialsNeeded, welch } from "./stats/hypothesis-tests.js";
export { type Interval, meanInterval, ratioInterval, wilson } from "./stats/intervals.js";
export { leaderboard } from "./store/leaderboard.js";
export { loadPublished } from "./store/package-data.js";
export { loadRuns } from "./store/run-directory.js";
export { verify } from "./store/verify.js";
export { type ParameterMap, summariseMap } from "./sweep/map-result.js";
export { type ShotMap, type ShotMapOptions, shotMap } from "./sweep/shot-map.js";
export { CELL_STATUSES } from "./sweep/system.js";
export {
  type Sweep,
  type SweepOptions,
  type SweepResult,
  successShare,
  sweepErrors,
} from "./sweep/throw-sweep.js";
export type { TaskContext, TaskFamily } from "./tasks/family.js";
export { transcript } from "./trial/conversation.js";
export { DEFAULT_TEMPLATES } from "./trial/default-templates.js";
export type { Attempt, Method, Move, Policy, ReplyForm, Solver, Trial } from "./trial/method.js";
export { getMetricValue, type MetricSpec } from "./trial/metrics.js";
export type { AdapterOptions, ModelRequest } from "./trial/model.js";
export { CallError, type Message, type Model, type Reply } from "./trial/model.js";
export type { Rules } from "./trial/rules.js";
export type { Answer, Field, Outcome, Task } from "./trial/task.js";
export type { Templates } from "./trial/templates.js";
