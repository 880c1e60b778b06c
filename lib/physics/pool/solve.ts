import { checkOptionalType, checkOptionNames, requireInteger } from "../../core/errors.js";
import { createRandom, type Random, sampleInteger } from "../../core/random.js";
import { GoalTester, type Puzzle } from "./goal-tester.js";
import { type Physics, PROBLEM_OPTION_NAMES, type Shot } from "./input.js";
import { clampShot, createShotSampler, roundShot } from "./propose.js";

export type SolveOptions = Puzzle & {
  /** Default: 0. The same seed gives the same shot on every runtime. */
  seed?: number;
  /** The limit on simulated shots over all stages. Default: 200,000. */
  budget?: number;
  /** If false, returns the first solution, without optimising or measuring its robustness. */
  robust?: boolean;
};

export type Solution = {
  /** Exactly the values that were simulated. Null if none was found, though one may exist. */
  shot: Shot | null;
  physics: Physics;
  /** How many shots were simulated. */
  tried: number;
  /** The fraction of perturbed shots that met the goal, or null if it was not measured. */
  robustness: number | null;
  /** The sample size of `robustness`. The sample is independent of the shot's selection. */
  strokes: number;
};

export const DEFAULT_BUDGET = 200_000;
/** The half-widths of the uniform perturbation of a shot: m/s, degrees and tip offsets. */
export const STROKE_ERROR: Shot = { V: 0.05, theta: 0.5, phi: 0.25, a: 0.02, b: 0.02 };

/** After the first solution, the number of shots to simulate in search of more candidates. */
const CANDIDATE_SEARCH_BUDGET = 1500;
const MAX_CANDIDATES = 32;
const ROBUSTNESS_SAMPLE_SIZE = 400;
/** Hill climbing towards `cueStopsIn` stops after this many shots without improvement. */
const MAX_STALLED_ITERATIONS = 30;

function perturbShot({ V, theta, phi, a, b }: Shot, scale: number, random: Random): Shot {
  const sampleError = (maxError: number): number => scale * maxError * (2 * random() - 1);
  return clampShot({
    V: V + sampleError(STROKE_ERROR.V),
    theta: theta + sampleError(STROKE_ERROR.theta),
    phi: phi + sampleError(STROKE_ERROR.phi),
    a: a + sampleError(STROKE_ERROR.a),
    b: b + sampleError(STROKE_ERROR.b),
  });
}

/** Samples a shot within 20 × `STROKE_ERROR` of `shot`, with most samples much closer. */
const sampleNeighbour = (shot: Shot, random: Random): Shot =>
  roundShot(perturbShot(shot, 20 * random() * random(), random));

/** Creates a function that returns another solution, or null once `maxShotCount` is reached. */
function createShotFinder(
  tester: GoalTester,
  random: Random,
): (maxShotCount: number) => Shot | null {
  const { layout, goal, checker } = tester;
  const sampleShot = createShotSampler(layout, goal, random);
  /** Shots that potted some of the required balls. Up to half of the candidates perturb one. */
  const partialSolutions: Shot[] = [];
  return (maxShotCount) => {
    /** The best shot that violates only `cueStopsIn`: the current point of the hill climbing. */
    let closest: { shot: Shot; regionDistance: number; foundAt: number } | undefined;
    while (tester.shotCount < maxShotCount) {
      if (closest && tester.shotCount > closest.foundAt + MAX_STALLED_ITERATIONS)
        closest = undefined;
      const usesPartialSolution = random() < Math.min(0.5, partialSolutions.length / 20);
      const baseShot =
        closest?.shot ??
        (usesPartialSolution
          ? partialSolutions[sampleInteger(random, partialSolutions.length)]
          : undefined);
      const shot = baseShot ? sampleNeighbour(baseShot, random) : sampleShot();
      if (tester.meets(shot)) return shot;
      const { violation, regionDistance, pottedCount } = checker;
      if (violation === "outside region" && regionDistance < (closest?.regionDistance ?? Infinity))
        closest = { shot, regionDistance, foundAt: tester.shotCount };
      if (!baseShot && pottedCount > 0) partialSolutions.push(shot);
    }
    return null;
  };
}

/** Searches for a shot that meets a goal, and prefers one that is robust to `STROKE_ERROR`. */
export function solve(options: SolveOptions): Solution {
  checkOptionNames("solve", options, [...PROBLEM_OPTION_NAMES, "seed", "budget", "robust"]);
  checkOptionalType("robust", options.robust, "boolean");
  const tester = new GoalTester(options);
  const { physics } = tester;
  const budget = requireInteger("budget", options.budget ?? DEFAULT_BUDGET, 1);
  const random = createRandom("solve", requireInteger("seed", options.seed ?? 0));
  const findShot = createShotFinder(tester, random);

  function countSuccesses(shot: Shot, strokes: number): number {
    let count = 0;
    for (let i = 0; i < strokes; i++) if (tester.meets(perturbShot(shot, 1, random))) count++;
    return count;
  }

  /** Successive halving: each round drops the worse half and doubles the sample size. */
  function selectMostRobust(shots: Shot[], maxShotCount: number): Shot {
    let ranking = shots.map((shot) => ({ shot, score: 0 }));
    for (let strokes = 8; ranking.length > 1; strokes *= 2) {
      if (tester.shotCount + strokes * ranking.length > maxShotCount) break;
      for (const entry of ranking) entry.score += countSuccesses(entry.shot, strokes);
      ranking = ranking.sort((a, b) => b.score - a.score).slice(0, Math.ceil(ranking.length / 2));
    }
    return ranking[0].shot;
  }

  let shot = findShot(budget);
  if (shot === null || options.robust === false)
    return { shot, physics, tried: tester.shotCount, robustness: null, strokes: 0 };

  const strokes = Math.min(ROBUSTNESS_SAMPLE_SIZE, budget - tester.shotCount);
  const limit = budget - strokes;
  const candidates = [shot];
  for (
    const maxShotCount = Math.min(limit, tester.shotCount + CANDIDATE_SEARCH_BUDGET);
    candidates.length < MAX_CANDIDATES;
  ) {
    const candidate = findShot(maxShotCount);
    if (candidate === null) break;
    candidates.push(candidate);
  }
  shot = selectMostRobust(candidates, limit);
  // The best candidate may be near the boundary of the solution set, so test its neighbours too.
  const neighbours = [shot];
  for (
    let i = 0;
    i < 8 * MAX_CANDIDATES && neighbours.length < MAX_CANDIDATES && tester.shotCount < limit;
    i++
  ) {
    const neighbour = sampleNeighbour(shot, random);
    if (tester.meets(neighbour)) neighbours.push(neighbour);
  }
  shot = selectMostRobust(neighbours, limit);
  const robustness = strokes > 0 ? countSuccesses(shot, strokes) / strokes : null;
  return { shot, physics, tried: tester.shotCount, robustness, strokes };
}
