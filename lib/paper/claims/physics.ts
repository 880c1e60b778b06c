import { PROTOCOLS } from "../../experiment/protocols.js";
import { createThrower } from "../../physics/bounce/throw.js";
import { traceShot } from "../../physics/pool/trace.js";
import { ratioInterval, wilson } from "../../stats/intervals.js";
import { RANDOM_RANGE } from "../../tasks/throw/spec.js";
import { measureTerrain, sampleStarts } from "../terrain-difficulty.js";
import {
  type Claim,
  type ClaimDraft,
  createEvidence,
  createExactInterval,
  type Evidence,
  evaluateCount,
  evaluateEstimate,
  formatDecimal,
  formatPoints,
  formatShare,
} from "./claim.js";
import { completeClaims } from "./links.js";
import { decideByRates, type OpenRange, type SuccessCount } from "./rules.js";

/** The claims are about the authors' experiments, so they are tested on the authors' simulator. */
const engine = PROTOCOLS.released.throw.engine;
const RESTITUTION = 0.9;
const getRoundingRange = (value: number): OpenRange => ({ min: value - 0.05, max: value + 0.05 });

/** The ratios of vertical and horizontal speed after a bounce on flat ground to those before it. */
function measureSpeedRatios(): { vertical: number; horizontal: number } {
  const [a, b, c] = createThrower({ terrain: "flat", engine })(10, 10).bounces;
  const vertical = (c.t - b.t) / (b.t - a.t);
  return { vertical, horizontal: (c.x - b.x) / (b.x - a.x) / vertical };
}

/** The cue ball's initial speed (m/s) after a level, central stroke with V = 1 m/s. */
function measureCueBallSpeed(): number {
  const shot = { V: 1, theta: 0, phi: 90, a: 0, b: 0 };
  return traceShot({ balls: { cue: [0.5, 0.5] }, shot, physics: "paper" }).stateAt(0).cue
    .velocity[1];
}

/** Successes are rare, so the difficulty claims take this many times the other claims' throws. */
const DIFFICULTY_THROW_FACTOR = 20;

/** "Sparser" and "less defined" as two claims, each on the easiest terrain against the hardest. */
function evaluateDifficultyClaims(throws: number): ClaimDraft[] {
  const [easiest, hardest] = ["difficulty-1", "difficulty-10"].map((terrain) => {
    const { success, survival } = measureTerrain({ terrain, engine }, { throws });
    const successes = Math.round((success ?? 0) * throws);
    return {
      success: { successes, trials: throws },
      survival: { successes: Math.round((survival ?? 0) * successes), trials: successes },
    };
  });
  const formatRate = ({ successes, trials }: SuccessCount): string =>
    trials === 0 ? "no successes" : formatShare(successes / trials);
  const evaluateDecrease = (measure: "success" | "survival"): Evidence =>
    createEvidence(
      decideByRates([{ higher: easiest[measure], lower: hardest[measure] }]),
      `${formatRate(easiest[measure])} on the easiest terrain, ${formatRate(hardest[measure])} on the hardest`,
      formatPoints,
    );
  return [
    {
      id: "difficulty-sparser",
      place: "§4, Figure 2",
      claim: "As difficulty rises, the region of low error becomes sparser.",
      ...evaluateDecrease("success"),
      note: `Read as a smaller share of successes among ${throws.toLocaleString("en")} uniform throws in Figure 2's plane. The published figure averages throws into bins, which hides isolated successes.`,
    },
    {
      id: "difficulty-breaks-up",
      place: "§4, Figure 2",
      claim: "As difficulty rises, the region of low error becomes less defined.",
      ...evaluateDecrease("survival"),
      note: "Read as a smaller share of successes that still succeed when v rises by 1%.",
    },
  ];
}

/** The paper's claims about its simulators and terrains, each tested on `throws` random throws. */
export function evaluatePhysicsClaims(throws: number): Claim[] {
  const starts = sampleStarts(throws, RANDOM_RANGE);
  const [flat, sine] = ["flat", "sine"].map((terrain) => createThrower({ terrain, engine }));
  const segmented = createThrower({ terrain: "flat", engine, step: 0.1 });
  const listMonotonic = (thrower: typeof flat): boolean[] =>
    starts.map(({ height, velocity }) =>
      thrower(height, velocity).bounces.every(
        ({ x }, index, bounces) => index === 0 || x > bounces[index - 1].x,
      ),
    );
  const listShifts = (thrower: typeof flat): number[] =>
    starts.map(({ height: h, velocity: v }) =>
      Math.abs(thrower(h, 1.01 * v).landing - thrower(h, v).landing),
    );
  const displacedStarts = starts.filter(
    ({ height: h, velocity: v }) => Math.abs(segmented(h, v).landing - flat(h, v).landing) > 1,
  );
  const speedRatios = measureSpeedRatios();
  const rangeLabel = `h and v in ${RANDOM_RANGE.join("–")}`;
  return completeClaims(
    [
      {
        id: "restitution",
        place: "§2.2",
        published: formatDecimal(RESTITUTION),
        claim: "A bounce scales the whole velocity by e, so the vertical speed on flat ground too.",
        ...evaluateEstimate(
          createExactInterval(speedRatios.vertical),
          getRoundingRange(RESTITUTION),
          formatDecimal,
        ),
        note: `The horizontal speed is scaled by ${formatDecimal(speedRatios.horizontal)}. On flat ground the two departures nearly cancel.`,
      },
      {
        id: "flat-advances",
        place: "§4",
        claim: "On flat ground, each bounce is further out than the last.",
        ...evaluateCount("every", listMonotonic(flat), "throws"),
        note: `${rangeLabel}.`,
      },
      {
        id: "sine-turns-back",
        place: "§4",
        claim: "On the sine, a ball can bounce backwards.",
        ...evaluateCount(
          "some",
          listMonotonic(sine).map((isMonotonic) => !isMonotonic),
          "throws",
        ),
        note: `${rangeLabel}.`,
      },
      {
        id: "sine-is-sensitive",
        place: "§4",
        claim: "On the sine, a small change makes a larger difference than on flat ground.",
        ...evaluateEstimate(
          ratioInterval(listShifts(sine), listShifts(flat)),
          { min: 1 },
          (x) => `${formatDecimal(x)}×`,
        ),
        note: `The mean move of a landing when v rises by 1%, sine over flat; ${rangeLabel}.`,
      },
      ...evaluateDifficultyClaims(DIFFICULTY_THROW_FACTOR * throws),
      {
        id: "ball-speed",
        place: "§7",
        published: "1.00 V",
        claim: "V is the speed at which the cue ball travels.",
        ...evaluateEstimate(
          createExactInterval(measureCueBallSpeed()),
          getRoundingRange(1),
          (x) => `${formatDecimal(x)} V`,
        ),
        note: "After a level, central stroke. V is the stick's speed: a slip of wording, which changes no result.",
      },
      {
        id: "joints",
        kind: "finding",
        part: "findings",
        place: "§3.2, Figure 2",
        claim: "Cutting flat ground into 0.1 m segments moves most landings by over 1 m.",
        ...evaluateEstimate(wilson(displacedStarts.length, throws), { min: 0.5 }, formatShare),
        note: `Pymunk's ball catches on the joints; ${rangeLabel}. This touches the heatmaps and uneven ground, but not experiment A, whose ground is one piece.`,
      },
    ],
    { kind: "rerun", part: "physics", source: "reference" },
  );
}
