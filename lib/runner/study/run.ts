import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { groups, sum } from "d3-array";
import PQueue from "p-queue";
import { SINGLE_SHARD } from "../../log/jobs.js";
import { acquireShard, listActiveShards, withManifestLock } from "../../store/locks.js";
import { readStudyRecord, saveStudyRecord } from "../../store/study-directory.js";
import type { Model } from "../../trial/model.js";
import type { RunReport } from "../options.js";
import { getConcurrency, PROGRESS_INTERVAL_MS } from "../phases.js";
import { closeModel, executeRun, openRequiredModel } from "../run.js";
import { StudyBudget } from "./budget.js";
import { DEFAULT_STUDY_DIRECTORY, expandStudy } from "./expand.js";
import { addRunName, type InspectedRun, type InspectedStudy, inspectStudy } from "./inspect.js";
import {
  type StudyEstimate,
  type StudyOptions,
  type StudyReport,
  toLabelFields,
} from "./options.js";
import { StudyProgress } from "./progress.js";

/** Estimates what `runStudy` would still spend. Requires no key, sends no request and writes nothing. */
export async function dryRunStudy(options: StudyOptions): Promise<StudyEstimate> {
  const runs = await expandStudy(options);
  return (await inspectStudy(options.out ?? DEFAULT_STUDY_DIRECTORY, runs, options)).estimate;
}

/** These providers load the model into this machine's memory, so their models run one at a time. */
const isMemoryBound = ([{ options }]: InspectedRun[]): boolean =>
  typeof options.model === "string" && /^(local|ollama):/.test(options.model);

/** Runs every incomplete run, and returns the report of each that started. The first error stops all. */
async function executeRuns(
  { runs, highestPrice }: InspectedStudy,
  budget: StudyBudget,
  progress: StudyProgress,
  signal?: AbortSignal,
): Promise<Map<InspectedRun, RunReport>> {
  const reports = new Map<InspectedRun, RunReport>();
  const failureController = new AbortController();
  const stopSignal = AbortSignal.any([failureController.signal, ...(signal ? [signal] : [])]);
  setMaxListeners(0, stopSignal);
  const stopWithError = ({ name }: InspectedRun, error: unknown): void =>
    failureController.abort(addRunName(name, error));

  /** Opens the model of `group`, which holds its run for each prompt. */
  async function openGroup(group: InspectedRun[]): Promise<{ model?: Model } | undefined> {
    const [run] = group;
    if (stopSignal.aborted) return undefined;
    try {
      return { model: await openRequiredModel(run.prepared.requested, run.options) };
    } catch (error) {
      stopWithError(run, error);
      return undefined;
    }
  }

  async function executeGroup(group: InspectedRun[], opened?: { model?: Model }): Promise<void> {
    if (!opened) return;
    const { model } = opened;
    const callQueue = new PQueue({ concurrency: getConcurrency(group[0].options, model) });
    const executeMember = async (run: InspectedRun): Promise<void> => {
      const parentBudget = budget.createAccount(run.price ?? highestPrice);
      const report = await executeRun(
        run.prepared,
        {
          ...run.options,
          signal: stopSignal,
          onProgress: (value) => progress.update(run.name, value),
        },
        { model, parentBudget, callQueue },
      );
      reports.set(run, report);
    };
    if (!stopSignal.aborted)
      await Promise.all(
        group.map((run) => executeMember(run).catch((error) => stopWithError(run, error))),
      );
    await closeModel(model, group[0].options).catch((error) => stopWithError(group[0], error));
  }

  const modelGroups = groups(
    runs.filter(({ isComplete }) => !isComplete),
    ({ labels }) => labels.model,
  ).map(([, group]) => group);
  const concurrentGroups = modelGroups.filter((group) => !isMemoryBound(group));
  // Opened before any call, so that a missing key stops the study while nothing is billed.
  const openedModels = await Promise.all(concurrentGroups.map(openGroup));
  async function executeSequentialGroups(): Promise<void> {
    for (const group of modelGroups.filter(isMemoryBound))
      await executeGroup(group, await openGroup(group));
  }
  await Promise.all([
    ...concurrentGroups.map((group, index) => executeGroup(group, openedModels[index])),
    executeSequentialGroups(),
  ]);
  failureController.signal.throwIfAborted();
  return reports;
}

/** Runs each model with each prompt on the same problems, under one budget. A second call resumes. */
export async function runStudy(options: StudyOptions): Promise<StudyReport> {
  const studyRuns = await expandStudy(options);
  const { out: directory = DEFAULT_STUDY_DIRECTORY, shard = SINGLE_SHARD, signal } = options;
  readStudyRecord(directory);
  mkdirSync(directory, { recursive: true });
  const cleanups: (() => void)[] = [];
  try {
    const { study, budget } = await withManifestLock(directory, async () => {
      const isFirstProcess = listActiveShards(directory).length === 0;
      cleanups.push(acquireShard(directory, shard));
      const study = await inspectStudy(directory, studyRuns, options);
      saveStudyRecord(directory, { format: 1, limits: study.limits });
      const initialSpending = isFirstProcess ? study.spending : undefined;
      const budget = new StudyBudget(directory, shard, study.limits, initialSpending);
      cleanups.push(() => budget.close());
      return { study, budget };
    });
    options.onEstimate?.(study.estimate);
    const progress = new StudyProgress(study.runs, options.warmUpOnly ? "warm-up" : "trials");
    const reportProgress = (): void =>
      options.onProgress?.(progress.getProgress(budget.getSpending()));
    const timer = setInterval(reportProgress, PROGRESS_INTERVAL_MS);
    cleanups.push(() => clearInterval(timer));
    const reports = await executeRuns(study, budget, progress, signal).finally(reportProgress);
    const runs = study.runs.map((run) => ({
      ...toLabelFields(run.labels),
      ...(reports.get(run) ?? run.report),
    }));
    const { cost, ...usage } = budget.getSpending();
    return {
      folder: directory,
      ...usage,
      cost: study.highestPrice ? cost : null,
      trials: sum(runs, ({ trials }) => trials),
      pending: sum(runs, ({ pending }) => pending),
      stopped: signal?.aborted ? "interrupted" : runs.find(({ stopped }) => stopped)?.stopped,
      lastFailure: runs.find(({ pending, lastFailure }) => pending > 0 && lastFailure)?.lastFailure,
      runs,
    };
  } finally {
    for (const cleanUp of cleanups.reverse()) cleanUp();
  }
}
