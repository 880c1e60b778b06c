import { createReferenceRows, type Standing } from "../analysis/leaderboard.js";
import { TRACKS } from "../analysis/tracks.js";
import { claimNextIndex } from "../parallel/worker-pool.js";
import type { ProtocolName } from "../trial/rules.js";

export interface ReferenceJob {
  protocol: ProtocolName;
  /** Counts the tracks that all threads have claimed. */
  claimCounter: Int32Array;
}

/** The reference rows of each track that this thread claims. The last track is the slowest, so it is first. */
export default async function computeClaimedRows({
  protocol,
  claimCounter,
}: ReferenceJob): Promise<Standing[]> {
  const track = TRACKS.toReversed()[claimNextIndex(claimCounter)];
  if (track === undefined) return [];
  const rows = await createReferenceRows(protocol, [track]);
  return [...rows, ...(await computeClaimedRows({ protocol, claimCounter }))];
}
