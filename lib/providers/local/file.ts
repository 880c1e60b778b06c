import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { resolveModelFile } from "node-llama-cpp";
import { getErrorMessage, InputError } from "../../core/errors.js";

const CONVERSION_HINT = "docs/providers.md shows how to convert safetensors to GGUF.";

/** Returns the path of the GGUF file. An `hf:` source is downloaded once and cached. */
export async function resolveGgufPath(source: string): Promise<string> {
  if (source.startsWith("hf:")) return downloadGguf(source);
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`There is no model file at ${source}.`);
  if (!stats.isFile()) throw new InputError(`${source} is not a GGUF file. ${CONVERSION_HINT}`);
  return source;
}

async function downloadGguf(source: string): Promise<string> {
  let reportedDecile = -1;
  try {
    return await resolveModelFile(source, {
      directory: process.env.SIMLM_MODELS,
      // node-llama-cpp's progress bar writes to stdout, which is reserved for results.
      cli: false,
      onProgress({ downloadedSize, totalSize }) {
        const decile = Math.floor((10 * downloadedSize) / totalSize);
        if (!(decile > reportedDecile)) return;
        reportedDecile = decile;
        console.error(`Fetching ${source}: ${10 * decile}% of ${Math.ceil(totalSize / 1e6)} MB`);
      },
    });
  } catch (error) {
    throw new InputError(
      `Cannot get a GGUF file from ${source} (${getErrorMessage(error)}). The repository must contain one` +
        ` (such names often end in -GGUF), and a gated repository requires HF_TOKEN. ${CONVERSION_HINT}`,
    );
  }
}

/** Returns the SHA-256 of the file, or of the concatenated `partCount` parts of a split model. */
export async function hashGguf(path: string, partCount: number): Promise<string> {
  const hash = createHash("sha256");
  for (let part = 1; part <= partCount; part++) {
    const file = path.replace(/\d{5}(?=-of-\d{5}\.gguf$)/, String(part).padStart(5, "0"));
    for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 22 }))
      hash.update(chunk);
  }
  return hash.digest("hex");
}
