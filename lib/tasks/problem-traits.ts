import { findFamily, type TaskSpec } from "./families.js";
import { findBuiltInTask } from "./specs.js";

/** What the analysis of a stored run requires of a task's problems. */
export interface ProblemTraits {
  /** The JSON value that, with the seed and the task's name, determines each trial's problem. */
  definition: unknown;
  /** Whether every scored trial has the same problem. */
  isFixed: boolean;
  /** The target (m) by which examples are stratified. */
  getTarget?(problem: unknown): number;
  /** The metric values of a trial that has no outcome, where they are not the cap or `null`. */
  getInitialMetrics?(problem: unknown): Record<string, number>;
}

/** Requires no plugin, so a plugin's task has the default traits. */
export function getProblemTraits(spec?: TaskSpec): ProblemTraits {
  const task = spec && findBuiltInTask(spec);
  return {
    definition: (spec && findFamily(spec)?.getProblemDefinition?.(spec)) ?? spec,
    isFixed: task?.problemCount === 1,
    getTarget: task?.target,
    getInitialMetrics: task?.getInitialMetrics,
  };
}
