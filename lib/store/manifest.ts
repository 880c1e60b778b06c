import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { findDifferences } from "../core/json-diff.js";
import { getCellKey, MANIFEST_FILE, type Manifest } from "../experiment/manifest.js";
import { parseManifest } from "../log/parse-manifest.js";
import { PACKAGE_VERSION } from "./package-version.js";

/** In characters. A longer manifest holds a large terrain, which indentation would more than double. */
const MAX_INDENTED_LENGTH = 1e6;

/** Describes each path at which two settings differ. A `null` in `--extra` is a setting. */
const listConflicts = (stored: object, requested: object): string[] =>
  findDifferences(stored, requested, { isNullAbsent: false }).map(
    ({ path, left, right }) => `${path}: ${MANIFEST_FILE} has ${left}, but ${right} was requested`,
  );

/** The stored model, with each runtime of `requested` that it does not list yet. */
function mergeModels(stored: Manifest["model"], requested: Manifest["model"]): Manifest["model"] {
  if (!stored || !requested?.runtimes) return stored ?? requested;
  const storedRuntimes = stored.runtimes ?? [];
  const newRuntimes = requested.runtimes.filter(
    (runtime) => !storedRuntimes.some((other) => isDeepStrictEqual(runtime, other)),
  );
  return { ...stored, runtimes: [...storedRuntimes, ...newRuntimes] };
}

/** Adds the cells and trials of `requested` to `stored`. Any other difference is a conflict. */
export function mergeManifests(
  stored: Manifest,
  requested: Manifest,
): { manifest: Manifest; conflicts: string[] } {
  const maxTrials = Math.max(stored.warmUpRule.maxTrials, requested.warmUpRule.maxTrials);
  const getFixedSettings = ({
    protocol,
    seed,
    model,
    templates,
    versions,
    warmUpRule,
  }: Manifest): object => ({
    protocol,
    seed,
    model: stored.model && requested.model && { ...model, runtimes: undefined },
    template: stored.model && requested.model && { ...templates },
    version: { prompts: versions.prompts, parser: versions.parser },
    // An engine that only one of the two uses cannot conflict.
    engine: { ...stored.versions.engines, ...requested.versions.engines, ...versions.engines },
    "warm-up": stored.warmUps.length > 0 &&
      requested.warmUps.length > 0 && { ...warmUpRule, maxTrials },
  });
  let conflicts = listConflicts(getFixedSettings(stored), getFixedSettings(requested));

  /** Unites two lists by key. `merge(a, b)` and `merge(b, a)` must be equal for a shared key. */
  function mergeLists<Item>(
    storedItems: Item[],
    requestedItems: Item[],
    getKey: (item: Item) => string,
    merge = (first: Item, _second: Item): Item => first,
  ): Item[] {
    const items = new Map(storedItems.map((item) => [getKey(item), item]));
    for (const item of requestedItems) {
      const key = getKey(item);
      const storedItem = items.get(key);
      if (storedItem)
        conflicts = conflicts.concat(
          listConflicts({ [key]: merge(storedItem, item) }, { [key]: merge(item, storedItem) }),
        );
      items.set(key, storedItem ? merge(storedItem, item) : item);
    }
    return [...items.values()];
  }
  const manifest: Manifest = {
    ...stored,
    versions: {
      ...stored.versions,
      engines: { ...requested.versions.engines, ...stored.versions.engines },
    },
    limits: requested.limits,
    labels: requested.labels ?? stored.labels,
    templates: stored.model ? stored.templates : requested.templates,
    model: mergeModels(stored.model, requested.model),
    warmUpRule:
      stored.warmUps.length > 0 ? { ...stored.warmUpRule, maxTrials } : requested.warmUpRule,
    tasks: mergeLists(stored.tasks, requested.tasks, ({ name }) => `task ${name}`),
    metrics: Object.fromEntries(
      mergeLists(
        Object.entries(stored.metrics ?? {}),
        Object.entries(requested.metrics ?? {}),
        ([task]) => `metrics of ${task}`,
      ),
    ),
    cells: mergeLists(stored.cells, requested.cells, getCellKey, (first, second) => ({
      ...first,
      trials: Math.max(first.trials, second.trials),
      lacksExamples: first.lacksExamples ?? second.lacksExamples,
    })),
    warmUps: mergeLists(
      stored.warmUps,
      requested.warmUps,
      ({ experiment, method }) => `warm-up ${experiment}/${method}`,
    ),
  };
  return { manifest, conflicts };
}

/** `manifest` as it would be read back from disk, with the package version. */
export function normalizeManifest(manifest: Manifest): Manifest {
  const versions = { package: PACKAGE_VERSION, ...manifest.versions };
  return parseManifest(JSON.stringify({ ...manifest, versions }), "The plan");
}

export function saveManifest(directory: string, manifest: Manifest): void {
  const { format, protocol, seed, model, limits, ...otherFields } = manifest;
  const ordered = { format, protocol, seed, model, limits, ...otherFields };
  const compact = JSON.stringify(ordered);
  const text = compact.length > MAX_INDENTED_LENGTH ? compact : JSON.stringify(ordered, null, 2);
  writeFileAtomic.sync(join(directory, MANIFEST_FILE), `${text}\n`);
}
