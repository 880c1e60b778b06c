// Each function writes UTF-8 to `view` at `offset`, and returns the end offset. It may overwrite up to
// 3 bytes after that, and the caller ensures the capacity.
import { memoize } from "../core/memoize.js";

/** Text as little-endian 32-bit words, which are copied four times as fast as characters. */
export interface EncodedText {
  words: Int32Array;
  byteCount: number;
}

export const encodeText = memoize((text): EncodedText => {
  const bytes = Buffer.from(text);
  const padded = Buffer.concat([bytes], bytes.length + 3);
  const words = Int32Array.from({ length: padded.length >> 2 }, (_, index) =>
    padded.readInt32LE(4 * index),
  );
  return { words, byteCount: bytes.length };
});

export function writeText(view: DataView, offset: number, text: EncodedText): number {
  const { words } = text;
  for (let index = 0; index < words.length; index++)
    view.setInt32(offset + 4 * index, words[index], true);
  return offset + text.byteCount;
}

const NANOS_PER_UNIT = 1e9;
/** `JSON.stringify` uses an exponent below this many nanos. */
const MIN_PLAIN_NANOS = 1e3;
/** The integer part must be in `INTEGERS`. */
const MAX_PLAIN_NANOS = 1e12;
const [ZERO, POINT] = Buffer.from("0.");

const createDigitTable = (minLength: number): Int32Array =>
  Int32Array.from({ length: 1000 }, (_, value) =>
    Buffer.from(`${value}`.padStart(minLength, "0").padEnd(4)).readInt32LE(),
  );
/** The text of 0 to 999, without and with leading zeros. */
const INTEGERS = createDigitTable(1);
const DIGIT_TRIPLES = createDigitTable(3);

/**
 * Writes `value`, rounded to 9 decimals, as `JSON.stringify` would. A decimal of up to 15 digits is
 * the shortest text of its nearest double, so integer arithmetic gives the same digits.
 */
export function writeRoundedNumber(view: DataView, offset: number, value: number): number {
  const nanos = Math.round(value * NANOS_PER_UNIT);
  if (!(nanos >= MIN_PLAIN_NANOS && nanos < MAX_PLAIN_NANOS))
    return writeOtherNumber(view, offset, nanos);
  const integer = (nanos / NANOS_PER_UNIT) | 0;
  const fraction = (nanos - integer * NANOS_PER_UNIT) | 0;
  view.setInt32(offset, INTEGERS[integer], true);
  const pointOffset = offset + (integer < 10 ? 1 : integer < 100 ? 2 : 3);
  if (fraction === 0) return pointOffset;
  view.setUint8(pointOffset, POINT);
  view.setInt32(pointOffset + 1, DIGIT_TRIPLES[(fraction / 1e6) | 0], true);
  view.setInt32(pointOffset + 4, DIGIT_TRIPLES[((fraction / 1000) | 0) % 1000], true);
  view.setInt32(pointOffset + 7, DIGIT_TRIPLES[fraction % 1000], true);
  let end = pointOffset + 10;
  while (view.getUint8(end - 1) === ZERO) end--;
  return end;
}

/** The text of 0 to 999 nanos. A ball at a rail is often a nanometre from it. */
const smallNumbers = new Array<EncodedText | undefined>(MIN_PLAIN_NANOS).fill(undefined);

function writeOtherNumber(view: DataView, offset: number, nanos: number): number {
  if (nanos >= 0 && nanos < MIN_PLAIN_NANOS) {
    const text = smallNumbers[nanos] ?? encodeText(JSON.stringify(nanos / NANOS_PER_UNIT));
    smallNumbers[nanos] = text;
    return writeText(view, offset, text);
  }
  const text = JSON.stringify(nanos / NANOS_PER_UNIT);
  for (let index = 0; index < text.length; index++)
    view.setUint8(offset + index, text.charCodeAt(index));
  return offset + text.length;
}
