import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { createRandom } from "../../core/random.js";
import { randomShot } from "./aim.js";
import { PHYSICS } from "./input.js";
import { SEVEN_BALL } from "./seven-ball.js";
import { simulateShot } from "./simulate.js";
import { solve } from "./solve.js";

/** The SHA-256 of 1,000 shots and two searches, to the last bit. It is the same on every runtime. */
export function computeShotsHash(): string {
  const random = createRandom("golden shots");
  const results = PHYSICS.map((physics) => ({
    shots: Array.from({ length: 500 }, () =>
      simulateShot({ balls: SEVEN_BALL.balls, shot: randomShot(random), physics }),
    ),
    search: solve({ ...SEVEN_BALL, physics }),
  }));
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(results))));
}
