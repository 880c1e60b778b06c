import type { Manifest } from "../experiment/manifest.js";
import type { TaskSpec } from "../tasks/families.js";
import { findFamily } from "../tasks/families.js";
import type { Policy } from "../trial/method.js";

/** The first version of `exact` that needs an explicit `step` to simulate that polyline. */
const SMOOTH_EXACT_VERSION = 2;

/** `spec` with the settings that format 1 left implicit, and their variant labels. */
export const migrateTask = (spec: TaskSpec): { spec: TaskSpec; labels: string[] } =>
  findFamily(spec)?.migrateFormat1?.(spec) ?? { spec, labels: ["stop=any-done"] };

export const migratePolicy = (policy: Policy): Policy =>
  policy.stops === "done" ? { ...policy, stops: "any-done" } : policy;

/** A format-1 manifest with its implicit rules as explicit settings. Its lines need no change. */
export function migrateFormat1(manifest: Manifest): Manifest {
  const { versions, cells, warmUps } = manifest;
  const migratedTasks = manifest.tasks.map(migrateTask);
  const getLabels = (task: string): string[] =>
    migratedTasks.find(({ spec }) => spec.name === task)?.labels ?? [];
  const exact = versions.engines.exact === 1 ? SMOOTH_EXACT_VERSION : versions.engines.exact;
  return {
    ...manifest,
    versions: { ...versions, engines: { ...versions.engines, exact } },
    tasks: migratedTasks.map(({ spec }) => spec),
    cells: cells.map((cell) => ({
      ...cell,
      policy: migratePolicy(cell.policy),
      variant: [cell.variant, ...getLabels(cell.task)].join(" ").trim(),
    })),
    warmUps: warmUps.map((warmUp) => ({ ...warmUp, policy: migratePolicy(warmUp.policy) })),
  };
}
