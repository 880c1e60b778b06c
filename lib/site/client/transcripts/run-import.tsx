import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";
import { ErrorMessage } from "../shared/controls.js";
import { createBlobSource, type RunSource } from "../shared/sources.js";
import { generalWorker } from "../shared/workers.js";
import type { SelectedFile } from "../worker/run-files.js";
import { listDroppedFiles, toSelectedFile } from "./files.js";

/** Preact has no type for this attribute. */
const DIRECTORY_PICKER = { webkitdirectory: true };

/** Imports a run directory from the file picker or a drop on the page. Nothing is uploaded. */
export function RunImport({ addSources }: { addSources(sources: RunSource[]): void }): VNode {
  const [progress, setProgress] = useState<{ isReading?: true; errors?: string[] }>({});
  async function readFiles(files: SelectedFile[] | Promise<SelectedFile[]>): Promise<void> {
    setProgress({ isReading: true });
    try {
      const selected = await files;
      const { runs, errors } = await generalWorker.run((jobs) => jobs.readRuns(selected));
      if (runs.length > 0) addSources(runs.map(createBlobSource));
      setProgress({ errors: errors.map((message) => `Skipped a directory. ${message}`) });
    } catch (error) {
      setProgress({ errors: [getErrorMessage(error)] });
    }
  }
  useEffect(() => {
    document.ondragover = (event): void => event.preventDefault();
    document.ondrop = (event): void => {
      event.preventDefault();
      if (event.dataTransfer?.types.includes("Files"))
        void readFiles(listDroppedFiles(event.dataTransfer));
    };
  });
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void readFiles(
      Array.from(input.files ?? [], (file) => toSelectedFile(file.webkitRelativePath, file)),
    );
    input.value = "";
  };
  return (
    <>
      <label class="drop-zone" aria-busy={progress.isReading}>
        <input type="file" class="visually-hidden" {...DIRECTORY_PICKER} onChange={handleChange} />
        {progress.isReading ? (
          "Reading your run…"
        ) : (
          <>
            Drop a run directory on this page, or <u>choose one</u>. It stays in your browser.
          </>
        )}
      </label>
      {progress.errors?.map((message) => (
        <ErrorMessage key={message} message={message} />
      ))}
    </>
  );
}
