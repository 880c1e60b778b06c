import { basename } from "node:path";
import { InputError } from "../core/errors.js";
import { toSingleLine } from "../core/escape.js";
import type { Estimate } from "../runner/estimate.js";
import type { RunReport } from "../runner/options.js";
import { formatCount } from "../runner/progress.js";
import type { StudyEstimate, StudyReport } from "../runner/study/options.js";

const MAX_LISTED_SERVERS = 5;

const formatCost = (cost: number): string => cost.toFixed(cost < 1 ? 4 : 2);

const formatCalls = (calls: number, maxCalls: number): string =>
  `${formatCount(calls)} calls${calls === maxCalls ? "" : ` (at most ${formatCount(maxCalls)})`}`;

function describeWarmUp({ rows, cost }: Estimate): string {
  const warmUpRows = rows.filter(({ examples }) => examples === "warm-up");
  if (warmUpRows.length === 0) return "";
  const sumField = (field: "calls" | "mostCalls" | "cost"): number =>
    warmUpRows.reduce((sum, row) => sum + (row[field] ?? 0), 0);
  const costText = cost === null ? "" : ` and costs about ${formatCost(sumField("cost"))}`;
  return `\nOf that, the warm-up takes about ${formatCalls(sumField("calls"), sumField("mostCalls"))}${costText}.`;
}

function describeUnpricedModels(estimate: Estimate | StudyEstimate): string {
  const labels = "unpricedModels" in estimate ? estimate.unpricedModels : [];
  if (estimate.cost === null || labels.length === 0) return "";
  return `\nThat cost omits the models with no price: ${labels.join(", ")}. maxCost charges them at the study's highest price, which may be too low.`;
}

export function describeEstimate(estimate: Estimate | StudyEstimate): string {
  const { calls, mostCalls, inputTokens, outputTokens, cost } = estimate;
  const callText = `${calls === mostCalls ? "Up to" : "About"} ${formatCalls(calls, mostCalls)}`;
  const tokenText = `${formatCount(inputTokens)} input and ${formatCount(outputTokens)} output tokens`;
  const costText =
    cost === null ? "Add --price IN,OUT for the cost." : `That costs about ${formatCost(cost)}.`;
  return `${callText}, with about ${tokenText}. ${costText}${describeWarmUp(estimate)}${describeUnpricedModels(estimate)}`;
}

function listWarnings({ lacking, truncatedReplies, servedBy }: RunReport): string[] {
  const warnings = lacking.map(
    (cell) => `${cell} lacks examples and was not run. Increase --warm-up-max-trials to find more.`,
  );
  if (truncatedReplies > 0) {
    const subject = truncatedReplies === 1 ? "reply was" : "replies were";
    warnings.push(
      `${formatCount(truncatedReplies)} ${subject} truncated. For longer replies, start a run in another --out with a higher --max-reply-tokens (for local: models, --context-size).`,
    );
  }
  if (servedBy.length > 1) {
    const list = servedBy.slice(0, MAX_LISTED_SERVERS).map(toSingleLine).join("; ");
    const ellipsis = servedBy.length > MAX_LISTED_SERVERS ? "; …" : "";
    warnings.push(
      `The replies came from ${servedBy.length} hosts or fingerprints: ${list}${ellipsis}`,
    );
  }
  return warnings;
}

function describeStatus(report: RunReport | StudyReport): string {
  const scope = "runs" in report ? "study" : "run";
  const { folder: directory, calls, stopped, pending, lastFailure } = report;
  if (pending === 0)
    return `Finished. The ${scope} has made ${formatCount(calls)} calls. Next: simlm results "${directory}"`;
  const pendingText = `${formatCount(pending)} trials are pending`;
  if (stopped === "interrupted") return `Interrupted: ${pendingText}. The same command resumes.`;
  if (stopped)
    return `Stopped at ${stopped}, which counts the whole ${scope}: ${pendingText}. To continue, pass a higher value, or "none".`;
  return `${pendingText}, since their calls failed. The same command finishes them. The last failure: ${lastFailure}`;
}

/** Prints the closing messages to stderr, and sets the exit code. */
export function printReport(report: RunReport | StudyReport): void {
  const { trials, pending, stopped } = report;
  const runs = "runs" in report ? report.runs : [report];
  for (const run of runs) {
    const prefix = run === report ? "" : `${basename(run.folder)}: `;
    for (const warning of listWarnings(run)) console.error(prefix + warning);
  }
  if (runs.some(({ lacking }) => lacking.length > 0) && trials === 0 && pending === 0)
    throw new InputError("No cell could be run.");
  console.error(describeStatus(report));
  if (pending > 0) process.exitCode = stopped === "interrupted" ? 130 : stopped ? 0 : 1;
}
