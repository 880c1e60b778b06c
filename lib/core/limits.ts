/** The largest accepted inputs. A larger input is rejected before any work starts. */
export const LIMITS = {
  /** Throws along each side of a sweep. */
  gridSize: 5_000,
  /** Points of a terrain, given or sampled. */
  points: 10_000_000,
  /** Rows of a CSV file. */
  rows: 10_000_000,
  /** Bytes of a CSV or JSON file, which is read whole. */
  fileSize: 500_000_000,
  /** Characters of a terrain's formula. */
  formulaLength: 1_000,
  /** Bounces of one throw. */
  bounces: 1_000,
  /** Magnitude of a throw's height (m) and velocity (m/s). */
  start: 1e9,
  /** Magnitude of a throw's velocity with planck (m/s), which is built for at most 2 m a step. */
  planckVelocity: 2_000,
  /** Worker threads. */
  threads: 256,
  /** Balls on a pool table. */
  balls: 16,
  /** Characters of a model's reply. */
  replyLength: 1_000_000,
} as const;
