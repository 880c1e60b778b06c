import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { requireOneOf } from "../core/errors.js";
import { generateSweepCsv } from "../sweep/csv.js";
import { checkParameterMap, type ParameterMap } from "../sweep/map-result.js";
import type { Aim, Sweep } from "../sweep/throw-sweep.js";
import { toNpy } from "./npy.js";
import { FIGURE_FORMATS, saveFigure } from "./save.js";

const FORMATS = [...FIGURE_FORMATS, ".npy"] as const;

/** Returns the extension of `path`. Throws if `saveSweep` and `saveMap` do not support it. */
export const getSweepFormat = (path: string): (typeof FORMATS)[number] =>
  requireOneOf("file type", extname(path).toLowerCase(), FORMATS);

async function writeChunks(path: string, chunks: Iterable<string | Uint8Array>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, chunks);
}

/** Writes a sweep's error map (.png, .svg, .pdf, .html), its throws (.csv) or its landings (.npy). */
export async function saveSweep(sweep: Sweep, path: string, aim: Aim = {}): Promise<void> {
  const format = getSweepFormat(path);
  const { landings, heights, velocities } = sweep;
  if (format === ".csv") return writeChunks(path, generateSweepCsv(sweep, aim));
  if (format === ".npy")
    return writeChunks(path, toNpy(landings, heights.length, velocities.length));
  const { sweepFigure } = await import("../figures/throw/heatmaps.js");
  return saveFigure(sweepFigure(sweep, aim), path);
}

/** Writes a map's figure (.png, .svg, .pdf, .html), its cells (.csv) or its values (.npy). */
export async function saveMap(map: ParameterMap, path: string): Promise<void> {
  checkParameterMap(map);
  const format = getSweepFormat(path);
  if (format === ".npy")
    return writeChunks(path, toNpy(map.values, map.y.values.length, map.x.values.length));
  if (format === ".csv") {
    const { generateMapCsv } = await import("../sweep/map-csv.js");
    return writeChunks(path, generateMapCsv(map));
  }
  const { mapFigure } = await import("../figures/map/map.js");
  return saveFigure(mapFigure(map), path);
}
