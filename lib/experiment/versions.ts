import { InputError } from "../core/errors.js";
import type { TaskSpec } from "../tasks/families.js";
import type { TaskPlugins } from "../tasks/family.js";
import { findEngine } from "../tasks/specs.js";
import { PROMPT_VERSION } from "../trial/prompts.js";
import { PARSER_VERSION } from "../trial/reply-parser.js";
import type { Manifest } from "./manifest.js";

type Versions = Manifest["versions"];

export const VERSIONS = { prompts: PROMPT_VERSION, parser: PARSER_VERSION };

/**
 * The initial versions of format 2, where they are above 1. Verification is lenient with an
 * earlier version, so a manifest must not be able to claim one that never wrote its format.
 */
const FIRST_FORMAT_2_VERSIONS: Record<string, number> = {
  prompts: 2,
  parser: 2,
  exact: 2,
  planck: 2,
};

/** The current versions, with only the engines that `tasks` use. */
export const getVersions = (tasks: TaskSpec[], plugins?: TaskPlugins): Versions => ({
  ...VERSIONS,
  engines: Object.fromEntries(
    tasks
      .flatMap((spec) => findEngine(spec, plugins) ?? [])
      .map(({ name, version }) => [name, version]),
  ),
});

/** Refuses a manifest whose prompts, parser or engines this release cannot verify. */
export function checkVersions({ format, versions, tasks }: Manifest, plugins?: TaskPlugins): void {
  const flattenVersions = ({ prompts, parser, engines }: Versions): Record<string, number> => ({
    prompts,
    parser,
    ...engines,
  });
  const stored = flattenVersions(versions);
  const current = flattenVersions(getVersions(tasks, plugins));
  for (const name of Object.keys(current)) {
    const version = stored[name];
    if (version > current[name]) {
      throw new InputError(
        `${name}: the run has version ${version}, but this simlm has ${current[name]}. Upgrade simlm.`,
      );
    }
    const first = Math.min(format > 1 ? (FIRST_FORMAT_2_VERSIONS[name] ?? 1) : 1, current[name]);
    if (!(version >= first)) {
      throw new InputError(
        `${name}: the run has version ${version ?? "none"}, but format ${format} requires ${first} or later.`,
      );
    }
  }
}
