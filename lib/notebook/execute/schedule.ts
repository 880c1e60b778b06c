/** The name of the `ModuleJob`, which computes the site's data. */
export const MODULE_JOB = "site";

/**
 * The jobs of a group share costly results, so they run on one thread. One thread starts at each end
 * of the list. Most figures come early, so that rendering overlaps the rest, and the threads meet
 * among short jobs. The list affects only speed.
 */
const JOB_GROUPS = [
  ["figure-2-heatmaps"],
  ["where-can-feedback-help"],
  ["walkthrough"],
  ["study"],
  ["figure-1-examples"],
  ["figure-4-methods"],
  ["does-feedback-help"],
  // These share the random pool shots, and the ledger.
  ["table-2-pool", "findings", "claims"],
  ["table-1-errors"],
  ["figure-3-difficulty"],
  ["figure-5-shot"],
  ["what-makes-terrain-hard"],
  // These share the trials of `least-squares`, and the leaderboard with its verification.
  ["benchmark", "your-model", MODULE_JOB],
];

/** Returns the indices of `names` in the groups of `JOB_GROUPS`. Any other name is its own group. */
export function groupJobs(names: string[]): number[][] {
  const otherGroups = names.flatMap((name, index) =>
    JOB_GROUPS.flat().includes(name) ? [] : [[index]],
  );
  const groups = JOB_GROUPS.map((group) =>
    group.flatMap((name) => names.flatMap((other, index) => (other === name ? index : []))),
  );
  return [...otherGroups, ...groups].filter(({ length }) => length > 0);
}
