import type { MapPlan } from "../../../sweep/map-plan.js";
import { formatMapCommand } from "../../../sweep/map-text.js";
import type { Side } from "./state.js";
import { getTerrainFileName } from "./terrain-points.js";

/** The `simlm sweep` command that computes `plan`, if there is one, and any note on running it. */
export function formatCommand(
  plan: MapPlan,
  side: Side,
  out: string,
): { command?: string; note?: string } {
  if (plan.versus && plan.versus.value === undefined)
    return {
      note: "--versus needs maps that differ in exactly one setting, so this difference has no command.",
    };
  const terrainFile = getTerrainFileName(side);
  const command = `npx ${formatMapCommand(plan, { out, terrainFile })}`;
  const note = command.includes(`--terrain ${terrainFile}`)
    ? `Save terrain writes ${terrainFile}.`
    : undefined;
  return { command, note };
}
