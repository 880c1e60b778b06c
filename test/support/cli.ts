import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin", "simlm.js");

/** Runs the built CLI in a child process. */
export function runCli(args: string[], { env = {}, cwd = ROOT } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    execFile(process.execPath, [BIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
  });
}

/** Creates a directory with a space in its name, and removes it when the test finishes. */
export function createTemporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "simlm test "));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
