import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sum } from "d3-array";
import { InputError } from "../../core/errors.js";
import { REFERENCE_LABEL } from "../../experiment/labels.js";
import type { Price } from "../../experiment/price.js";
import { readManifest } from "../../store/run-directory.js";
import { listRunNames, readStudyRecord } from "../../store/study-directory.js";
import { type Estimate, estimateRun } from "../estimate.js";
import type { RunReport } from "../options.js";
import { buildReport } from "../phases.js";
import { inspectRun, type PreparedRun, prepareRun } from "../prepare.js";
import { type Limits, mergeLimitValues, type UsageTotals } from "../spending.js";
import { readState } from "../state.js";
import { addSpending, getHighestPrice, type Spending, ZERO_SPENDING } from "./budget.js";
import type { StudyRun } from "./expand.js";
import { type StudyEstimate, type StudyOptions, toLabelFields } from "./options.js";

/** A run of a study, as its directory holds it before any call. */
export interface InspectedRun extends StudyRun {
  prepared: PreparedRun;
  price?: Price;
  estimate: Estimate;
  report: RunReport;
  /** Running it would change nothing, so its model need not be opened. */
  isComplete: boolean;
}

export interface InspectedStudy {
  runs: InspectedRun[];
  limits: Limits;
  highestPrice?: Price;
  spending: Spending;
  estimate: StudyEstimate;
}

/** Prefixes the message of an `InputError` with the name of the run. */
export const addRunName = (name: string, error: unknown): unknown =>
  error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;

async function inspectStudyRun(run: StudyRun): Promise<InspectedRun> {
  const prepared = await prepareRun(run.options, run.labels);
  const { requested, directory, shard, stored } = prepared;
  const state = await inspectRun(prepared, run.options);
  const { manifest } = state.trialFactory;
  const report = buildReport(state, requested.cells, { ...run.options, out: directory, shard });
  const isUnchanged = isDeepStrictEqual(stored, JSON.parse(JSON.stringify(manifest)));
  return {
    ...run,
    prepared,
    price: manifest.limits?.price,
    estimate: estimateRun(state, requested.cells, shard),
    report,
    isComplete: isUnchanged && report.pending + report.lacking.length === 0,
  };
}

function sumEstimates(runs: InspectedRun[]): StudyEstimate {
  const sumField = (field: Exclude<keyof Estimate, "rows">): number =>
    sum(runs, ({ estimate }) => estimate[field]);
  const unpricedRuns = runs.filter(
    ({ price, labels }) => !price && labels.model !== REFERENCE_LABEL,
  );
  return {
    calls: sumField("calls"),
    inputTokens: sumField("inputTokens"),
    outputTokens: sumField("outputTokens"),
    mostCalls: sumField("mostCalls"),
    cost: runs.some(({ price }) => price) ? sumField("cost") : null,
    unpricedModels: [...new Set(unpricedRuns.map(({ labels }) => labels.model))],
    rows: runs.flatMap(({ labels, estimate }) =>
      estimate.rows.map((row) => ({ ...toLabelFields(labels), ...row })),
    ),
  };
}

/** Reconciles each run with its directory, or throws. Sends no request, and writes nothing. */
export async function inspectStudy(
  directory: string,
  studyRuns: StudyRun[],
  options: StudyOptions,
): Promise<InspectedStudy> {
  const limits = mergeLimitValues(readStudyRecord(directory)?.limits, options);
  const runs: InspectedRun[] = [];
  for (const run of studyRuns)
    runs.push(
      await inspectStudyRun(run).catch((error) => Promise.reject(addRunName(run.name, error))),
    );

  const accounts: { usage: UsageTotals; price?: Price }[] = runs.map(({ report, price }) => ({
    usage: report,
    price,
  }));
  // A run that the options no longer list has still spent from the budget.
  for (const name of listRunNames(directory)) {
    if (runs.some((run) => run.name === name)) continue;
    const manifest = readManifest(join(directory, name));
    if (!manifest.labels) continue;
    const state = await readState(join(directory, name), manifest, options.plugins);
    accounts.push({ usage: state.initialUsage, price: manifest.limits?.price });
  }
  const highestPrice = getHighestPrice(accounts.map(({ price }) => price));
  const estimate = sumEstimates(runs);
  if (limits.maxCost !== undefined && !highestPrice && estimate.unpricedModels.length > 0)
    throw new InputError("maxCost needs a price for each model, since no price is built in.");
  const spending = accounts.reduce(
    (total, { usage, price = highestPrice }) => addSpending(total, usage, price),
    ZERO_SPENDING,
  );
  return { runs, limits, highestPrice, spending, estimate };
}
