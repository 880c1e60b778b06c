import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Supports `createHash("sha256").update(text).digest("hex")`, which anonymizes a model's name. */
export const createHash = (): object => ({
  update: (text: string) => ({ digest: () => bytesToHex(sha256(utf8ToBytes(text))) }),
});
