import type { VNode } from "preact";
import { toSelectedFile } from "../transcripts/files.js";
import type { SelectedFile } from "../worker/run-files.js";

/** Preact has no type for this attribute. */
const DIRECTORY_PICKER = { webkitdirectory: true };

/** A button that opens the browser's dialog for one file or one directory. */
export function FilePicker(props: {
  label: string;
  isDirectory?: boolean;
  onSelect(files: SelectedFile[]): unknown;
}): VNode {
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const files = Array.from(input.files ?? [], (file) =>
      toSelectedFile(file.webkitRelativePath, file),
    );
    input.value = "";
    if (files.length > 0) props.onSelect(files);
  };
  return (
    <label class="file-picker">
      <input
        type="file"
        class="visually-hidden"
        {...(props.isDirectory && DIRECTORY_PICKER)}
        onChange={handleChange}
      />
      {props.label}
    </label>
  );
}
