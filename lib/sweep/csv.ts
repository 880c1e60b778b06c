import { type Aim, checkAim, type Sweep } from "./throw-sweep.js";

/** Formats `length` (m) to six decimals. An invalid or unfinished throw has an empty cell. */
const formatCell = (length: number): string => (Number.isFinite(length) ? length.toFixed(6) : "");

/** Yields a sweep as CSV with one line per throw, in one chunk per height to bound memory use. */
export function* generateSweepCsv(sweep: Sweep, aim: Aim = {}): Generator<string> {
  const { target } = checkAim(aim);
  const velocities = Array.from(sweep.velocities, (velocity) => `,${velocity},`);
  yield "height,velocity,landing,error\n";
  for (const [row, height] of sweep.heights.entries()) {
    const heightCell = String(height);
    let lines = "";
    for (let column = 0; column < velocities.length; column++) {
      const landing = sweep.landings[row * velocities.length + column];
      lines += `${heightCell}${velocities[column]}${formatCell(landing)},${formatCell(Math.abs(landing - target))}\n`;
    }
    yield lines;
  }
}
