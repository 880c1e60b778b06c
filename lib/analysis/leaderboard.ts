import { groups } from "d3-array";
import { formatPercent } from "../core/format.js";
import { isDeepEqual } from "../core/json-diff.js";
import type { CellPlan } from "../experiment/manifest.js";
import { getTaskMetrics } from "../experiment/metrics.js";
import type { Run } from "../log/reader.js";
import { resolveTaskSpec } from "../tasks/names.js";
import { getDefaultRules } from "../tasks/specs.js";
import { PROTOCOL_NAMES, type ProtocolName } from "../trial/rules.js";
import {
  alignKeys,
  getFieldValue,
  getTestedColumn,
  isErrorMetric,
  type MetricColumn,
  parseMetrics,
} from "./metrics.js";
import {
  dropEmptyColumns,
  formatInterval,
  formatMetricCells,
  formatModelLabel,
  getColumnName,
  listTableColumns,
  type ReadableRow,
} from "./readable.js";
import { referenceRun } from "./reference.js";
import { flattenInterval, type Summary, summarise } from "./results.js";
import { type CellLabel, type ScoredCell, scoreCells, type TrialRow } from "./rows.js";
import { TRACKS, type TrackDefinition } from "./tracks.js";

export interface Standing extends Omit<CellLabel, "task" | "variant">, Summary {
  /** The name of a `TrackDefinition`. */
  track: string;
  /** One more than the number of rows whose interval is wholly better. `null` for a reference row or one with no interval. */
  rank: number | null;
  tied: boolean;
}

/** A row needs this many trials of each of its track's tasks. */
export const MIN_RANKED_TRIALS = 20;

/** Whether a cell has the protocol's default task, metrics and answer limit, whatever its `variant`. */
function isStandard({ run, cell, label }: ScoredCell): boolean {
  const { protocol } = run.manifest;
  const spec = resolveTaskSpec(cell.task, {}, protocol);
  const stored = run.manifest.tasks.find(({ name }) => name === cell.task);
  return (
    label.variant === "" &&
    cell.policy.answers <= getDefaultRules(spec, protocol).answers &&
    JSON.stringify(stored) === JSON.stringify(spec) &&
    isDeepEqual(
      getTaskMetrics(run.manifest, cell.task),
      getTaskMetrics({ tasks: [spec] }, cell.task),
    )
  );
}

/** Counts the trials before the first missing index, so deleting a trial can only shorten a row. */
function countContiguousTrials(rows: TrialRow[]): number {
  const missingIndex = rows.findIndex(({ trial }, index) => trial !== index);
  return missingIndex < 0 ? rows.length : missingIndex;
}

/** The field of a standing that holds one task's success rate, such as `aimEasySuccessRate`. */
const getTaskField = (task: string): string =>
  `${task.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}SuccessRate`;

/** The success rate of the first `trialCount` trials of each cell, with its interval. */
function summariseTasks(cells: ScoredCell[], trialCount: number): object {
  const fields = cells.map(({ cell, rows }) => {
    const { successRate, successRateLow, successRateHigh } = summarise(rows.slice(0, trialCount));
    const interval = { value: successRate, low: successRateLow, high: successRateHigh };
    return flattenInterval(getTaskField(cell.task), interval);
  });
  return Object.assign({}, ...fields);
}

/** One unranked row for each method and example count that has enough trials of every task. */
function createStandings(cells: ScoredCell[], track: TrackDefinition): Standing[] {
  const eligibleCells = cells.filter(
    (scored) =>
      track.tasks.includes(scored.cell.task) &&
      (track.includesMethod?.(scored.cell.method) ?? true) &&
      isStandard(scored),
  );
  return groups(eligibleCells, ({ cell }) => `${cell.method}/${cell.examples}`).flatMap(
    ([, taskCells]) => {
      const trialCount = Math.min(...taskCells.map(({ rows }) => countContiguousTrials(rows)));
      if (taskCells.length < track.tasks.length || trialCount < MIN_RANKED_TRIALS) return [];
      const { task, variant, ...label } = taskCells[0].label;
      const summary = summarise(taskCells.flatMap(({ rows }) => rows.slice(0, trialCount)));
      const taskFields = track.hasTaskColumns ? summariseTasks(taskCells, trialCount) : {};
      return [{ track: track.name, rank: null, tied: false, ...label, ...summary, ...taskFields }];
    },
  );
}

/** A row's score and its interval, signed so that lower is better. */
function computeLoss(
  row: Standing,
  { rankedBy }: TrackDefinition,
): { value: number; best: number; worst: number } {
  const column = rankedBy === "primaryMetric" && getTestedColumn(parseMetrics(row)[0]);
  const field = column ? column.summaryField : "successRate";
  const [value, low, high] = ["", "Low", "High"].map((suffix) =>
    Number(getFieldValue(row, field + suffix)),
  );
  return column && column.statistic !== "rate"
    ? { value, best: low, worst: high }
    : { value: -value, best: -high, worst: -low };
}

function assignRanks(board: Standing[], track: TrackDefinition): Standing[] {
  const getLoss = (row: Standing): ReturnType<typeof computeLoss> => computeLoss(row, track);
  const rankable = board.filter(({ source, noInterval }) => source === "measured" && !noInterval);
  const getRank = (row: Standing): number =>
    1 + rankable.filter((other) => getLoss(other).worst < getLoss(row).best).length;
  return board
    .map((row) =>
      rankable.includes(row)
        ? {
            ...row,
            rank: getRank(row),
            tied: rankable.some((other) => other !== row && getRank(other) === getRank(row)),
          }
        : row,
    )
    .sort((a, b) => getLoss(a).value - getLoss(b).value);
}

/** Runs the reference solvers of `tracks`, and returns their unranked rows. */
export async function createReferenceRows(
  protocol: ProtocolName,
  tracks: readonly TrackDefinition[],
): Promise<Standing[]> {
  const rows: Standing[] = [];
  for (const track of tracks)
    for (const [solver, trials] of Object.entries(track.solvers)) {
      const tasks = [...track.tasks];
      const run = await referenceRun({ tasks, protocol, methods: [solver], trials });
      rows.push(...createStandings([...scoreCells(run)], track));
    }
  return rows;
}

/** Whether `cell` is a model's, on a task of one of `tracks`. No other cell can be ranked. */
export const isTrackCell = ({ source, task }: CellPlan, tracks = TRACKS): boolean =>
  source === "measured" && tracks.some(({ tasks }) => tasks.includes(task));

/** Ranks runs on each track, and lists the track's reference solvers. Each protocol is ranked separately. */
export async function computeStandings(
  runs: Run[],
  tracks = TRACKS,
  getReferenceRows = createReferenceRows,
): Promise<Standing[]> {
  const measuredRows = runs.flatMap((run) => {
    const cells = [...scoreCells(run)].filter(({ cell }) => isTrackCell(cell, tracks));
    return tracks.flatMap((track) => createStandings(cells, track));
  });
  const standings: Standing[] = [];
  for (const protocol of PROTOCOL_NAMES) {
    const rows = measuredRows.filter((row) => row.protocol === protocol);
    if (rows.length === 0 && protocol !== "paper") continue;
    rows.push(...(await getReferenceRows(protocol, tracks)));
    for (const track of tracks) {
      const trackRows = rows.filter((row) => row.track === track.name);
      standings.push(...assignRanks(trackRows, track));
    }
  }
  return alignKeys(standings);
}

/** The tasks that have a column in the table of `row`'s track. */
export const listTaskColumns = (row: Standing): readonly string[] =>
  TRACKS.find(({ name, hasTaskColumns }) => name === row.track && hasTaskColumns)?.tasks ?? [];

function formatTaskCells(row: Standing, tasks: string[]): ReadableRow {
  const formatRate = (rate: number | null): string =>
    rate === null ? "–" : formatPercent(rate, 0);
  return Object.fromEntries(
    tasks.map((task) => [task, formatRate(getFieldValue(row, getTaskField(task)))]),
  );
}

export function readableStandings(rows: readonly Standing[]): ReadableRow[] {
  const tasks = [...new Set(rows.flatMap(listTaskColumns))];
  const showsMetrics = (row: Standing): boolean => listTaskColumns(row).length === 0;
  const formatMetrics = (row: Standing, shown: MetricColumn[]): ReadableRow =>
    formatMetricCells(showsMetrics(row) ? row : { ...row, metrics: "[]" }, shown, getColumnName);
  const columns = listTableColumns(rows).filter(
    ({ metric, statistic, summaryField }) =>
      statistic === "mean" && summaryField === getTestedColumn(metric).summaryField,
  );
  const errorColumns = columns.filter(({ metric }) => isErrorMetric(metric));
  const creditColumns = columns.filter(({ metric }) => !isErrorMetric(metric));
  return dropEmptyColumns(
    rows.map((row) => ({
      protocol: row.protocol,
      track: row.track,
      rank: row.rank === null ? "" : `${row.rank}${row.tied ? "=" : ""}`,
      source: row.source,
      model: formatModelLabel(row),
      method: row.method,
      examples: row.examples,
      allowed: row.allowed,
      trials: row.trials,
      "distinct examples": row.distinctExamples || "",
      ...formatMetrics(row, errorColumns),
      success: formatInterval(row, "successRate", { percent: true }),
      ...formatTaskCells(row, tasks),
      ...formatMetrics(row, creditColumns),
      "no interval": row.noInterval,
      "tokens a trial":
        row.inputTokens === null
          ? "–"
          : Math.round((row.inputTokens + Number(row.outputTokens)) / row.trials),
      run: row.source === "measured" ? row.run : "",
    })),
  );
}
