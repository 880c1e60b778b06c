// The messages between the editor and its kernel, which is the worker that executes cells.
import type { CellError } from "../../../notebook/interpreter/interpreter.js";
import type { MimeBundle } from "../../../notebook/ipynb.js";

/** A file of the kernel's file system: its text, or the data scripts that hold it in chunks. */
export type VirtualFile = { size: number } & ({ text: string } | { chunkPaths: string[] });

/** Files by absolute path. The package directory is `/`. */
export type FileTable = Record<string, VirtualFile>;

export type Output =
  | { type: "stream"; name: "stdout" | "stderr"; text: string }
  | { type: "display"; data: MimeBundle; displayId?: string }
  | ({ type: "error" } & CellError);

export type KernelRequest =
  | { type: "mount"; files: FileTable }
  | { type: "clear" }
  | { type: "execute"; cellId: number; source: string }
  /** The reply to `load-chunk`: gzip data in base64, or the cause of its absence. */
  | { type: "chunk"; path: string; base64?: string; error?: string };

export type WorkerMessage =
  /** `exportNames` has the names that each module exports. */
  | { type: "ready"; exportNames: Record<string, string[]> }
  | { type: "output"; cellId: number; output: Output }
  | { type: "update-display"; cellId: number; displayId: string; data: MimeBundle }
  | { type: "done"; isSuccessful: boolean }
  | { type: "load-chunk"; path: string };
