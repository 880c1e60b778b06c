import { generalWorker } from "../shared/workers.js";
import type { ExplorerState, Side } from "./state.js";
import { storeVertices } from "./terrain-points.js";

/** Reads a CSV file of x and y, and returns the state that makes it the terrain of the map `side`. */
export async function importTerrain(file: File, side: Side): Promise<ExplorerState> {
  const vertices = await generalWorker.run((jobs) => jobs.readTerrain(file));
  return { [`terrain${side}`]: "points", [`points${side}`]: storeVertices(vertices, file.name) };
}
