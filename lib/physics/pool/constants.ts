/** Runs store this. Increment it when any shot's events, final positions or sentences change. */
export const POOL_VERSION = 1;

/**
 * In SI units. Modules destructure these into local constants, because V8 constant-folds those but
 * not imported bindings.
 */
export const CONSTANTS = {
  /** Ball radius. */
  R: 0.028575,
  BALL_MASS: 0.170097,
  STICK_MASS: 0.567,
  /** Deceleration of a sliding ball: friction 0.2 × g. */
  SLIDING_DECELERATION: 0.2 * 9.81,
  /** Deceleration of a rolling ball: resistance 0.01 × g. */
  ROLLING_DECELERATION: 0.01 * 9.81,
  /** Decay of spin about the vertical, rad/s². */
  SPIN_DECELERATION: (10 * 9.81) / 9,
  CUSHION_RESTITUTION: 0.85,
  CUSHION_FRICTION: 0.2,
  /** A cushion touches a ball 1.28 R above the cloth: at the angle γ above its equator. */
  SIN_GAMMA: 0.28,
  COS_GAMMA: 0.96,
  /** Scales the tip's offsets a and b to ball radii, so that their whole square is on the ball. */
  TIP_SCALE: 0.5000001,
  /**
   * The separation after a contact. It bounds the smallest bounce of a ball that spin holds on a
   * rail.
   */
  SEPARATION: 1e-9,
  /** A penetration below this depth counts as contact, not as an overlap. */
  OVERLAP_TOLERANCE: 1e-6,
  /** A gap this small is a contact: far below GAP, and far above the rounding of a position. */
  CONTACT_TOLERANCE: 1e-12,
  /** Includes motion transitions. Spin against a cushion can cause tens of thousands of events. */
  EVENT_LIMIT: 200_000,
} as const;
