export { terrainFromCsv } from "./points.js";
export { parseTerrain, surfaceOf, TERRAINS, type Terrain } from "./terrain.js";
