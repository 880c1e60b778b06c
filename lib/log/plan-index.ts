import {
  type CellPlan,
  getCellKey,
  type Manifest,
  type WarmUpPlan,
} from "../experiment/manifest.js";
import type { Policy } from "../trial/method.js";
import { computeFingerprint } from "./fingerprint.js";
import { type GroupId, memoizeByGroup } from "./group-cache.js";

export interface GroupPlan {
  policy: Policy;
  cell?: CellPlan;
  warmUp?: WarmUpPlan;
  /** The sort order of the group's trials. Negative for a warm-up. */
  order: number;
}

/** Returns a function that finds a trial's policy and sort order in the plan. */
export function indexPlan({ cells, warmUps }: Manifest): (id: GroupId) => GroupPlan | undefined {
  const cellPlans = new Map(
    cells.map((cell, order) => [getCellKey(cell), { policy: cell.policy, cell, order }]),
  );
  return memoizeByGroup((id) => {
    if (!id.warmUp) return cellPlans.get(getCellKey(id));
    const index = warmUps.findIndex(
      ({ method, tasks }) => method === id.method && tasks.includes(id.task),
    );
    const warmUp = warmUps[index];
    return warmUp && { policy: warmUp.policy, warmUp, order: index - warmUps.length };
  });
}

/** Looks up the fingerprint that a trial's lines must have. Format 1 has none. */
export function indexFingerprints(manifest: Manifest): (id: GroupId) => string | undefined {
  if (manifest.format === 1) return () => undefined;
  const findPlan = indexPlan(manifest);
  return memoizeByGroup((id) => {
    const plan = findPlan(id);
    const config = plan?.cell ?? plan?.warmUp;
    return config && computeFingerprint(manifest, id.task, config);
  });
}
