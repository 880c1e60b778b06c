import { getSystemErrorMap } from "node:util";
import { InputError } from "../core/errors.js";

/** Formats an `InputError` or a system call error. Returns `undefined` for an internal error. */
export function formatUserError(error: unknown): string | undefined {
  if (error instanceof InputError) return error.message;
  if (!(error instanceof Error && "syscall" in error)) return undefined;
  const { errno = 0, code, syscall, path, message } = error as NodeJS.ErrnoException;
  const isNotDirectory = code === "ENOTDIR" || (code === "EEXIST" && syscall === "mkdir");
  const cause = isNotDirectory
    ? "a path component is a file, not a directory"
    : getSystemErrorMap().get(errno)?.[1];
  return path && cause ? `"${path}": ${cause}.` : message;
}
