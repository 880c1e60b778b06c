import {
  checkOptionNames,
  checkPair,
  InputError,
  requireFinite,
  requireInteger,
} from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { GoalTester, type Puzzle } from "../physics/pool/goal-tester.js";
import {
  MAX_V,
  type Physics,
  PROBLEM_OPTION_NAMES,
  parseShot,
  type Shot,
} from "../physics/pool/input.js";

/** A failed shot is classified by its first violation. */
export const OUTCOMES = ["no ball hit", "cue ball potted", "other miss", "goal met"] as const;

/** Simulates `shot`, and returns an index of `OUTCOMES`. */
export function classifyShot(tester: GoalTester, shot: Shot): number {
  if (tester.meets(shot)) return 3;
  const { violation } = tester.checker;
  return violation === "no ball hit" ? 0 : violation === "cue potted" ? 1 : 2;
}

export type ShotMapOptions = Puzzle & {
  /** The parameters common to every shot. Each defaults to 0. */
  stroke?: Partial<Pick<Shot, "theta" | "a" | "b">>;
  /** The range of headings, in degrees: 0 to 360 if omitted. */
  phi?: [number, number];
  /** The numbers of headings and of speeds. Default: [720, 200]. */
  size?: [number, number];
};

export type ShotMap = {
  physics: Physics;
  stroke: Pick<Shot, "theta" | "a" | "b">;
  /** The centre of each column and row. */
  phi: number[];
  V: number[];
  /** By row and column: 0 no ball hit, 1 cue ball potted, 2 another miss, 3 goal met. */
  outcomes: number[][];
  /** The fraction of cells that meet the goal. */
  share: number;
};

function computeCellCentres(low: number, high: number, count: number): number[] {
  const length = requireInteger("size", count, 2, LIMITS.gridSize);
  return Array.from({ length }, (_, i) => low + ((high - low) * (i + 0.5)) / length);
}

/** Tests a grid of headings and stick speeds against a goal. */
export function shotMap(options: ShotMapOptions): ShotMap {
  checkOptionNames("shotMap", options, [...PROBLEM_OPTION_NAMES, "stroke", "phi", "size"]);
  const { phi: phiRange = [0, 360], size = [720, 200], stroke = {} } = options;
  checkPair("phi", phiRange, "[0, 360]");
  checkPair("size", size, "[720, 200]");
  // A complete shot is a valid `stroke`. The grid replaces its V and phi.
  checkOptionNames("stroke", stroke, ["theta", "a", "b", "V", "phi"]);
  const [low, high] = phiRange;
  const [columns, rows] = size;
  if (requireFinite("phi", low) >= requireFinite("phi", high))
    throw new InputError("phi must be in ascending order.");
  const tester = new GoalTester(options);
  const { theta, a, b } = parseShot({ theta: 0, a: 0, b: 0, ...stroke, V: 0, phi: 0 });
  const headings = computeCellCentres(low, high, columns);
  const speeds = computeCellCentres(0, MAX_V, rows);
  let successCount = 0;
  const outcomes = speeds.map((V) =>
    headings.map((phi) => {
      const outcome = classifyShot(tester, { V, theta, phi, a, b });
      if (OUTCOMES[outcome] === "goal met") successCount++;
      return outcome;
    }),
  );
  const share = successCount / (rows * columns);
  return {
    physics: tester.physics,
    stroke: { theta, a, b },
    phi: headings,
    V: speeds,
    outcomes,
    share,
  };
}
