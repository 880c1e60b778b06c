import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Sweep, type SweepOptions, sweepSync } from "./throw-sweep.js";

/** Rough terrain amplifies a last-bit difference in any operation, so the hash detects it. */
export const GOLDEN_SWEEPS: SweepOptions[] = [
  { terrain: "difficulty-10", engine: "exact", size: 100, bounces: 5 },
  { terrain: "difficulty-10", engine: "exact", size: 50, bounces: 5, step: 0.01 },
  { terrain: "difficulty-10", engine: "pymunk", size: 100, bounces: 5 },
  { terrain: { kind: "formula", formula: "cos(x)*exp(-x^2/1e4) + ln(2 + sin(3*x))/4" }, size: 50 },
];

/** The SHA-256 of `GOLDEN_SWEEPS`' landings, which is the same on every runtime and thread count. */
export function computeThrowsHash(
  sweeps: Sweep[] = GOLDEN_SWEEPS.map((options) => sweepSync(options)),
): string {
  const hash = sha256.create();
  for (const { landings } of sweeps) hash.update(new Uint8Array(landings.slice().buffer));
  return bytesToHex(hash.digest());
}
