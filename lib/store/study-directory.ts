import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { InputError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { limitsSchema } from "../experiment/manifest.js";
import { parseStored } from "../log/format.js";
import { isRunDirectory } from "./run-directory.js";

/** Hidden, so that it cannot be confused with a user's own `study.json`. */
const STUDY_RECORD_FILE = ".study.json";

const studyRecordSchema = z.object({
  format: z.literal(1),
  limits: limitsSchema.omit({ price: true }),
});
/** What applies to a study as a whole. Every other setting is in the manifests of its runs. */
export type StudyRecord = z.infer<typeof studyRecordSchema>;

export const isStudyDirectory = (directory: string): boolean =>
  existsSync(join(directory, STUDY_RECORD_FILE));

/** The record of the study in `directory`, if any. Throws if `directory` cannot hold a study. */
export function readStudyRecord(directory: string): StudyRecord | undefined {
  if (!existsSync(directory)) return undefined;
  if (!statSync(directory).isDirectory())
    throw new InputError(`--out must be a directory, but "${directory}" is a file.`);
  if (isRunDirectory(directory))
    throw new InputError(`"${directory}" holds a single run, not a study. Use another --out.`);
  if (!isStudyDirectory(directory)) return undefined;
  const path = join(directory, STUDY_RECORD_FILE);
  return parseStored(studyRecordSchema, parseJson(readFileSync(path, "utf8"), path), path);
}

export function saveStudyRecord(directory: string, record: StudyRecord): void {
  writeFileAtomic.sync(join(directory, STUDY_RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`);
}

/** The names of the run directories directly inside `directory`. */
export const listRunNames = (directory: string): string[] =>
  existsSync(directory)
    ? readdirSync(directory).filter((name) => isRunDirectory(join(directory, name)))
    : [];
