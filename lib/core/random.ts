import { sha256 } from "@noble/hashes/sha2.js";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** Returns the next number in [0, 1). */
export type Random = () => number;
type Generator = ReturnType<typeof xoroshiro128plusFromState>;

const encoder = new TextEncoder();
/** Reused, since allocating a buffer takes as long as hashing it. */
let seedBytes = new Uint8Array(256);
const digestBytes = new Uint8Array(sha256.outputLen);
const digest = new DataView(digestBytes.buffer);
const hasher = sha256.create();
const initialHasher = sha256.create();

function seedGenerator(seed: string): Generator {
  // UTF-8 has at most 3 bytes for each UTF-16 code unit.
  if (seedBytes.length < 3 * seed.length) seedBytes = new Uint8Array(3 * seed.length);
  const { written } = encoder.encodeInto(seed, seedBytes);
  initialHasher._cloneInto(hasher).update(seedBytes.subarray(0, written)).digestInto(digestBytes);
  return xoroshiro128plusFromState([0, 4, 8, 12].map((byteOffset) => digest.getInt32(byteOffset)));
}

/**
 * Creates a generator seeded only by `identity`, such as a run's seed and a trial's ID. The seed is
 * a SHA-256 hash, so similar identities give uncorrelated streams.
 */
export function createRandom(...identity: (string | number)[]): Random {
  // Seeded at first use: a task with a fixed problem never draws a number.
  let generator: Generator | undefined;
  return () => {
    generator ??= seedGenerator(JSON.stringify(identity));
    return uniformFloat64(generator);
  };
}

export const sampleUniform = (random: Random, low: number, high: number): number =>
  low + (high - low) * random();

/** Returns a uniform integer from 0 to `count` − 1. */
export const sampleInteger = (random: Random, count: number): number =>
  Math.floor(random() * count);
