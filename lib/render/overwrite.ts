import { existsSync, readFileSync, statSync } from "node:fs";
import { InputError } from "../core/errors.js";

/** Identifies a file by device and inode, which links and other spellings of its path share. */
function getFileId(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** Throws if `--out` is the same file as one of `inputs`, whose keys are option names. */
export function checkOutputIsNotInput(
  output: string | undefined,
  inputs: Record<string, string | undefined>,
): void {
  const outputId = output && getFileId(output);
  for (const [option, input] of Object.entries(inputs)) {
    if (outputId && input && getFileId(input) === outputId) {
      throw new InputError(
        `--out "${output}" would overwrite the input file of ${option} "${input}". Use another --out.`,
      );
    }
  }
}

/** Throws if `path` exists. Call it for a path that simlm chose, and has not written before. */
export function refuseForeignFile(path: string): void {
  if (existsSync(path)) {
    throw new InputError(
      `"${path}" would be overwritten, and simlm did not write it. Move it, or use another --out.`,
    );
  }
}

/** The start of every document that `toSvg` returns. */
const SVG_SIGNATURE = /^<svg class="main-svg"[^>]* role="img"><desc>/;

/** Throws if a file `basePath.FORMAT` exists, unless `basePath.svg` shows that simlm wrote it. */
export function checkFigureFiles(basePath: string, formats: string[]): void {
  const svgPath = `${basePath}.svg`;
  if (existsSync(svgPath) && SVG_SIGNATURE.test(readFileSync(svgPath, "utf8"))) return;
  for (const format of formats) refuseForeignFile(`${basePath}.${format}`);
}
