import { existsSync, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../core/errors.js";
import type { Manifest } from "../experiment/manifest.js";
import { isCompleteLine } from "../log/reader.js";
import { isJournalName } from "../store/journal.js";
import { mergeManifests, normalizeManifest } from "../store/manifest.js";
import {
  isRunDirectory,
  listLineFilePaths,
  readManifest,
  readRun,
} from "../store/run-directory.js";
import { isStudyDirectory } from "../store/study-directory.js";
import { listLedgerFiles } from "./budget.js";
import { type Limits, mergeLimits } from "./spending.js";

/** What `run` will do to its output directory. */
export interface ResolvedRun {
  manifest: Manifest;
  /** False if the directory has no run, or if its run has no replies and is replaced. */
  isResumed: boolean;
  /** The replaced run's journals and ledgers. */
  obsoleteFiles: string[];
}

const MAX_REPORTED_CONFLICTS = 6;
/** A larger file is assumed to hold replies, and is not read. */
const MAX_FAILURE_LOG_BYTES = 2 ** 20;

/** Throws if `directory` has files that a run would mistake for its own. Writes nothing. */
export function checkOutputDirectory(directory: string): void {
  if (!existsSync(directory)) return;
  if (!statSync(directory).isDirectory())
    throw new InputError(`--out must be a directory, but "${directory}" is a file.`);
  if (isStudyDirectory(directory))
    throw new InputError(
      `"${directory}" holds a study. Use --config to extend it, or another --out.`,
    );
  if (isRunDirectory(directory)) readManifest(directory);
  else if (listLineFilePaths(directory).length > 0)
    throw new InputError(`"${directory}" has .jsonl files but is not a run. Use another --out.`);
}

/** The files to delete to replace a run that holds only failures; undefined for any other run. */
async function findReplaceableFiles(directory: string): Promise<string[] | undefined> {
  const paths = listLineFilePaths(directory);
  if (paths.some((path) => statSync(path).size > MAX_FAILURE_LOG_BYTES)) return undefined;
  // This throws, naming the file, at any complete line that is not part of the run.
  const { trials, unfinished, failures } = await readRun(directory);
  if (trials.length + unfinished.length > 0 || failures.some(({ held }) => held)) return undefined;
  const journals: string[] = [];
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    if (!text.split("\n").some(isCompleteLine)) continue;
    if (!isJournalName(basename(path)) || !text.endsWith("\n")) return undefined;
    journals.push(path);
  }
  return [...journals, ...listLedgerFiles(directory)];
}

/**
 * Reconciles `plan` and `limits` with the run in `directory`, or throws. Writes nothing.
 * @param canReplace Whether a run with other settings and no replies may be replaced.
 */
export async function resolveRun(
  directory: string,
  plan: Manifest,
  limits: Limits,
  canReplace: boolean,
): Promise<ResolvedRun> {
  const stored = isRunDirectory(directory) ? readManifest(directory) : undefined;
  const requested = normalizeManifest({ ...plan, limits: mergeLimits(stored?.limits, limits) });
  if (!stored) return { manifest: requested, isResumed: false, obsoleteFiles: [] };
  const { manifest, conflicts } = mergeManifests(stored, requested);
  const isSameFormat = stored.format === requested.format;
  if (isSameFormat && conflicts.length === 0)
    return { manifest, isResumed: true, obsoleteFiles: [] };
  const obsoleteFiles = canReplace && (await findReplaceableFiles(directory));
  if (obsoleteFiles) return { manifest: requested, isResumed: false, obsoleteFiles };
  if (!isSameFormat) {
    throw new InputError(
      `"${directory}" has run format ${stored.format}, which can be read and verified but not extended. Use another --out.`,
    );
  }
  const list = conflicts.slice(0, MAX_REPORTED_CONFLICTS).join("\n  ");
  throw new InputError(
    `"${directory}" holds a run with other settings:\n  ${list}\nRestore those settings, or use another --out.`,
  );
}
