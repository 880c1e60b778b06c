import { InputError } from "../../../core/errors.js";
import { MANIFEST_FILE } from "../../../experiment/manifest.js";
import { parseManifest } from "../../../log/parse-manifest.js";
import { listLineFiles, type Run, RunReader, type TrialFilter } from "../../../log/reader.js";

/** A selected or dropped file, with its directory relative to the selection. */
export interface SelectedFile {
  directory: string;
  file: File;
}

async function* readTextChunks(file: File): AsyncGenerator<string> {
  const stream = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await stream.read(); !chunk.done; chunk = await stream.read()) yield chunk.value;
}

/** Returns one reader for each directory in `files` that has a manifest. */
export function createRunReaders(
  files: SelectedFile[],
): ((filterTrial: TrialFilter) => Promise<Run>)[] {
  const manifests = files.filter(({ file }) => file.name === MANIFEST_FILE);
  if (manifests.length === 0)
    throw new InputError(`No run found: the selected directory contains no ${MANIFEST_FILE}.`);
  return manifests.map(({ directory, file }) => async (filterTrial) => {
    const name = directory || "your run";
    const manifest = parseManifest(await file.text(), `${name}/${MANIFEST_FILE}`);
    const reader = new RunReader(name, manifest, filterTrial);
    const directoryFiles = files
      .filter((other) => other.directory === directory)
      .map((other) => other.file);
    const names = directoryFiles.map((other) => other.name);
    for (const logFile of listLineFiles(names))
      await reader.addFile(
        `${name}/${logFile}`,
        readTextChunks(directoryFiles[names.indexOf(logFile)]),
      );
    return reader.finish();
  });
}
