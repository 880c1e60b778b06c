import { LIMITS } from "../core/limits.js";
import { memoize } from "../core/memoize.js";
import {
  type PoolEvent,
  type ShotInput,
  type ShotResult,
  simulateWithObserver,
} from "../physics/pool/simulate.js";
import type { Point } from "../physics/pool/table.js";
import { type EncodedText, encodeText, writeRoundedNumber, writeText } from "./byte-writer.js";

/** Exceeds the text of one event or final position: a name has at most 32 characters. */
const MAX_ITEM_BYTES = 512;
const [COMMA, CLOSING_BRACKET, CLOSING_BRACE] = Buffer.from(",]}");
const encodeEventsStart = memoize((physics) => encodeText(`,"physics":"${physics}","events":[`));
const POINT_START = encodeText(',"at":[');
const FINAL_START = encodeText('],"final":{');
/** The text of an event up to its time, by type, first ID and second ID. The stick has one ID. */
const encodeEventStart = memoize((type) =>
  memoize((first) =>
    memoize((second) =>
      encodeText(
        `{"type":"${type}","ids":${JSON.stringify(second ? [first, second] : [first])},"t":`,
      ),
    ),
  ),
);
const encodeString = memoize((text) => encodeText(JSON.stringify(text)));
const encodeKey = memoize((key) => encodeText(`${JSON.stringify(key)}:`));
const ARRAY_START = encodeText("[");
const LINE_END = encodeText("}}\n");

function writeByte(view: DataView, offset: number, byte: number): number {
  view.setUint8(offset, byte);
  return offset + 1;
}

/** Writes `x,y]`. */
function writeCoordinates(view: DataView, start: number, point: Point): number {
  const offset = writeByte(view, writeRoundedNumber(view, start, point[0]), COMMA);
  return writeByte(view, writeRoundedNumber(view, offset, point[1]), CLOSING_BRACKET);
}

const hasSameStart = (event: PoolEvent, other: PoolEvent): boolean =>
  event.type === other.type && event.ids[0] === other.ids[0] && event.ids[1] === other.ids[1];

/** Ends the events, and writes the rest of the line. */
function writeFinal(view: DataView, start: number, { final, ended }: ShotResult): number {
  let offset = writeText(view, start, FINAL_START);
  for (const id of Object.keys(final)) {
    const position = final[id];
    offset = writeText(view, offset, encodeKey(id));
    offset =
      typeof position === "string"
        ? writeText(view, offset, encodeString(position))
        : writeCoordinates(view, writeText(view, offset, ARRAY_START), position);
    offset = writeByte(view, offset, COMMA);
  }
  // The last comma is overwritten.
  return writeText(view, offset - 1, ended ? encodeText(`},"ended":"${ended}"}\n`) : LINE_END);
}

/**
 * Buffers the output of `simlm shot`. Each line is its input, then `JSON.stringify` of its result,
 * rounded to a nanometre or nanosecond. That call would take longer than the simulation.
 */
export class ShotWriter {
  #bytes = Buffer.alloc(0);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;

  /**
   * Simulates `input`, and writes each event as it occurs. Writes nothing if `input` is invalid.
   * @param inputJson The JSON object of its `balls` and `shot`.
   */
  writeShot(input: Required<ShotInput>, inputJson: string): void {
    let lastEvent: PoolEvent | undefined;
    let eventStart = ARRAY_START;
    const result = simulateWithObserver(input, undefined, (event) => {
      if (lastEvent) this.#length = writeByte(this.#view, this.#length, COMMA);
      else this.#writeInput(inputJson, input.physics);
      // A spinning ball can hit one cushion thousands of times in a row.
      if (!lastEvent || !hasSameStart(event, lastEvent))
        eventStart = encodeEventStart(event.type)(event.ids[0])(event.ids[1] ?? "");
      this.#writeEvent(eventStart, event);
      lastEvent = event;
    });
    if (!lastEvent) this.#writeInput(inputJson, input.physics);
    this.#reserve(LIMITS.balls * MAX_ITEM_BYTES);
    this.#length = writeFinal(this.#view, this.#length, result);
  }

  /** Returns a copy of the lines written since the last call. */
  takeBytes(): Uint8Array {
    const bytes = new Uint8Array(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return bytes;
  }

  #reserve(byteCount: number): void {
    if (this.#length + byteCount <= this.#bytes.length) return;
    this.#bytes = Buffer.concat([this.#bytes], 2 * (this.#length + byteCount));
    this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
  }

  #writeInput(text: string, physics: string): void {
    this.#reserve(3 * text.length + MAX_ITEM_BYTES);
    const end = this.#length + this.#bytes.write(text, this.#length);
    // The closing brace is overwritten.
    this.#length = writeText(this.#view, end - 1, encodeEventsStart(physics));
  }

  #writeEvent(eventStart: EncodedText, { t, at }: PoolEvent): void {
    this.#reserve(MAX_ITEM_BYTES);
    const view = this.#view;
    let offset = writeRoundedNumber(view, writeText(view, this.#length, eventStart), t);
    offset = writeCoordinates(view, writeText(view, offset, POINT_START), at);
    this.#length = writeByte(view, offset, CLOSING_BRACE);
  }
}
