import { z } from "zod";
import { InputError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { countSchema } from "../core/schema.js";
import { type Manifest, manifestSchema, RUN_FORMAT } from "../experiment/manifest.js";
import { parseStored } from "./format.js";
import { migrateFormat1 } from "./migrate.js";

/** Parses and validates a manifest of any released format, and migrates an earlier one. */
export function parseManifest(text: string, location: string): Manifest {
  const value = parseJson(text, location);
  const { format } = parseStored(z.object({ format: countSchema }), value, location);
  if (format > RUN_FORMAT) {
    throw new InputError(
      `${location} has format ${format}, and this simlm reads ${RUN_FORMAT}. Upgrade simlm.`,
    );
  }
  const stored = parseStored(manifestSchema, value, location);
  return format === 1 ? migrateFormat1(stored) : stored;
}
