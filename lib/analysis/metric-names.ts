import { InputError } from "../core/errors.js";
import type { Manifest } from "../experiment/manifest.js";
import { getTaskMetrics } from "../experiment/metrics.js";
import { listColumns, STANDARD_METRICS } from "./metrics.js";

/** The fields of trial rows, results and standings that no metric supplies. */
const RESERVED_FIELDS = `run source protocol variant model constrained task method examples allowed
  trial target attempts answered cause success inputTokens outputTokens unfinished problemSet
  examplePool shown deterministic metrics trials successes successRate successRateLow successRateHigh
  unanswered unfinishedTrials distinctExamples noInterval pending lacksExamples calls unusableCalls
  dropped simulationsUsed meanSimulationsUsed track rank tied
  modelLabel promptLabel temperature settings servedModel reasoningTokens cachedTokens cost`.split(
  /\s+/,
);

/** Throws if a field of a task's metric would overwrite another field of its rows or results. */
export function checkMetricNames(manifest: Manifest): void {
  for (const { name: task } of manifest.tasks) {
    const metrics = getTaskMetrics(manifest, task);
    const otherMetrics = STANDARD_METRICS.filter(
      ({ name }) => !metrics.some((metric) => metric.name === name),
    );
    const usedFields = new Set(RESERVED_FIELDS);
    for (const metric of [...otherMetrics, ...metrics]) {
      const fields = listColumns(metric).flatMap(({ trialField, summaryField }) => [
        trialField,
        summaryField,
        `${summaryField}Low`,
        `${summaryField}High`,
      ]);
      const conflict = fields.find((field) => usedFields.has(field) || field in Object.prototype);
      if (conflict) {
        throw new InputError(
          `The metric "${metric.name}" of task "${task}" would overwrite the results' field "${conflict}". Rename the metric.`,
        );
      }
      for (const field of fields) usedFields.add(field);
    }
  }
}
