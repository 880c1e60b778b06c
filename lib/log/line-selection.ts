import type { TrialId } from "../experiment/manifest.js";

/** Restricts a `RunReader` to some lines, without parsing most of the others. */
export interface LineSelection {
  /** False if the line `text` can be skipped unparsed. */
  mayInclude(text: string): boolean;
  /** Whether to read the line that `mayInclude` last accepted, given its parsed ID. */
  includes(id: TrialId): boolean;
}

/** Matches every line that has the key `warmUp`, even if JSON escapes spell it. */
const POSSIBLE_WARM_UP_KEY = /warmUp|\\u00[5-7]/;

export const WARM_UP_LINES: LineSelection = {
  mayInclude: (text) => POSSIBLE_WARM_UP_KEY.test(text),
  includes: ({ warmUp }) => warmUp === true,
};

/** The start of a line as a journal writes it. */
const ID_PREFIX =
  /^\{"task":"([^"\\]*)","method":"([^"\\]*)","examples":(\d+),"index":(\d+)(,"warmUp":true)?/;

/** Returns the index of the partition that reads a trial, or `undefined` if every partition does. */
export type Partitioner = (id: TrialId) => number | undefined;

/**
 * Selects the lines of the partition `partitionIndex`. Throws at a line whose prefix and parsed ID
 * belong to different partitions, as with a repeated key, since another partition has skipped it.
 */
export function selectPartition(partitionIndex: number, getPartition: Partitioner): LineSelection {
  let prefixPartition: number | undefined;
  return {
    mayInclude(text): boolean {
      const match = ID_PREFIX.exec(text);
      prefixPartition = match
        ? getPartition({
            task: match[1],
            method: match[2],
            examples: Number(match[3]),
            index: Number(match[4]),
            warmUp: match[5] ? true : undefined,
          })
        : undefined;
      return (prefixPartition ?? partitionIndex) === partitionIndex;
    },
    includes(id): boolean {
      const partition = getPartition(id);
      if (prefixPartition !== undefined && prefixPartition !== partition)
        throw new Error(`A line of partition ${partition} has the prefix of ${prefixPartition}.`);
      return (partition ?? partitionIndex) === partitionIndex;
    },
  };
}
