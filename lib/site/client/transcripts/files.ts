import type { SelectedFile } from "../worker/run-files.js";

export const toSelectedFile = (path: string, file: File): SelectedFile => ({
  directory: path.split("/").filter(Boolean).slice(0, -1).join("/"),
  file,
});

type FileSystemEntryHandle =
  | FileSystemFileHandle
  | { kind: "directory"; name: string; values(): AsyncIterable<FileSystemEntryHandle> };

async function listHandleFiles(
  handle: FileSystemEntryHandle,
  parentPath = "",
): Promise<SelectedFile[]> {
  const path = `${parentPath}/${handle.name}`;
  if (handle.kind === "file") return [toSelectedFile(path, await handle.getFile())];
  const files: SelectedFile[][] = [];
  for await (const child of handle.values()) files.push(await listHandleFiles(child, path));
  return files.flat();
}

async function listEntryFiles(entry: FileSystemEntry): Promise<SelectedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...callbacks) =>
      (entry as FileSystemFileEntry).file(...callbacks),
    );
    return [toSelectedFile(entry.fullPath, file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: SelectedFile[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...callbacks) =>
      reader.readEntries(...callbacks),
    );
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(listEntryFiles))));
  }
}

/** Chromium cannot read entries under `file://`, and only Chromium has handles, so both are used. */
async function listItemFiles(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemEntryHandle | null> },
): Promise<SelectedFile[]> {
  const entry = item.webkitGetAsEntry();
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) return listHandleFiles(handle);
  return entry ? listEntryFiles(entry) : [];
}

/** Lists the dropped files, recursing into directories. */
export const listDroppedFiles = async ({ items }: DataTransfer): Promise<SelectedFile[]> =>
  (await Promise.all(Array.from(items, listItemFiles))).flat();
