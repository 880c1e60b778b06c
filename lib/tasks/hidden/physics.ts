// The physics that `aim` and `identify` share: the exact engine, with parameters that each trial draws.
import { type Random, sampleUniform } from "../../core/random.js";
import type { Scene, Throw } from "../../physics/bounce/engine.js";
import { ExactEngine } from "../../physics/bounce/exact.js";
import { prepareScene } from "../../physics/bounce/setup.js";
import { SineSum } from "../../physics/terrain/sine-sum.js";
import { createDifficultyTerrain } from "../../physics/terrain/terrain.js";

/** The parameters that a model, a solver or a player is never shown. */
export interface HiddenParameters {
  /** In m/s². */
  gravity: number;
  restitution: number;
  /** The position (m) on the paper's terrain that is at x = 0. */
  offset: number;
}

export type Coefficients = Pick<HiddenParameters, "gravity" | "restitution">;

export interface ValueRange {
  min: number;
  max: number;
}

/** The terrain's period is 40π m, so the offsets cover almost all of it. */
export const HIDDEN_RANGES: Record<keyof HiddenParameters, ValueRange> = {
  gravity: { min: 4, max: 20 },
  restitution: { min: 0.6, max: 0.95 },
  offset: { min: 0, max: 125 },
};

/** The terrain difficulty of each task name's suffix. */
export const DIFFICULTIES = { easy: 2, medium: 4, hard: 7 };
export type Level = keyof typeof DIFFICULTIES;
export const LEVELS = Object.keys(DIFFICULTIES) as Level[];

/** The level of a task, such as `easy` for `aim-easy`. */
export const getLevel = (taskName: string): Level => taskName.split("-")[1] as Level;

/** A throw's start: its height (m) above the ground at x = 0, and its horizontal velocity (m/s). */
export interface Launch {
  height: number;
  velocity: number;
}

/** A throw, and the x (m) that was reported for each of its bounces. */
export interface Observation extends Launch {
  positions: number[];
}

export const sampleRange = (random: Random, { min, max }: ValueRange): number =>
  sampleUniform(random, min, max);

export const drawHiddenParameters = (random: Random): HiddenParameters => ({
  gravity: sampleRange(random, HIDDEN_RANGES.gravity),
  restitution: sampleRange(random, HIDDEN_RANGES.restitution),
  offset: sampleRange(random, HIDDEN_RANGES.offset),
});

/** Positions are reported, stored and scored to the nearest 0.01 m. JSON cannot store −0. */
export const roundPosition = (x: number): number => Math.round(x * 100) / 100 || 0;

const terrains = new Map<number, { scene: Scene; curve: SineSum }>();

/** The paper's terrain, without an offset. Every trial of one difficulty shares it. */
export function getBaseTerrain(difficulty: number): { scene: Scene; curve: SineSum } {
  let base = terrains.get(difficulty);
  if (base === undefined) {
    const terrain = createDifficultyTerrain(difficulty);
    // No throw within the limits of either family travels 800 m, so each has three bounces.
    const extent = 1000;
    base = { scene: prepareScene({ terrain, extent }), curve: new SineSum({ ...terrain, extent }) };
    terrains.set(difficulty, base);
  }
  return base;
}

/** Simulates throws with given parameters, in coordinates where the ground passes through the origin. */
export class OffsetSimulator {
  readonly #scene: Scene;
  readonly #engine: ExactEngine;
  readonly #curve: SineSum;
  readonly #offset: number;
  /** The base terrain's height at the offset (m). */
  readonly #baseHeight: number;

  constructor(difficulty: number, { gravity, restitution, offset }: HiddenParameters) {
    const { scene, curve } = getBaseTerrain(difficulty);
    this.#scene = { ...scene, gravity, restitution };
    // Moving the start, and not the terrain, lets every offset use the same tables.
    this.#engine = new ExactEngine(this.#scene, offset);
    this.#curve = curve;
    this.#offset = offset;
    curve.evaluate(offset);
    this.#baseHeight = curve.height;
  }

  /** Constructing a simulator costs more than a throw, so a scan reuses one. */
  setCoefficients(gravity: number, restitution: number): void {
    this.#scene.gravity = gravity;
    this.#scene.restitution = restitution;
  }

  getGroundHeight(x: number): number {
    this.#curve.evaluate(x + this.#offset);
    return this.#curve.height - this.#baseHeight;
  }

  /** The x (m) of the third bounce. */
  computeLanding({ height, velocity }: Launch): number {
    return this.#engine.simulateThrow(height + this.#baseHeight, velocity) - this.#offset;
  }

  /** The x (m) of each of the three bounces. */
  computePositions({ height, velocity }: Launch): number[] {
    const record: Throw = { bounces: [], landing: Number.NaN };
    this.#engine.simulateThrow(height + this.#baseHeight, velocity, record);
    return record.bounces.map(({ x }) => x - this.#offset);
  }

  /** The throw with its trajectory, for drawing. */
  traceThrow({ height, velocity }: Launch): Throw {
    const startY = height + this.#baseHeight;
    const path = { t: [0], x: [this.#offset], y: [startY] };
    const record: Throw = { bounces: [], landing: Number.NaN, path };
    const landing = this.#engine.simulateThrow(startY, velocity, record);
    const shiftX = (x: number): number => x - this.#offset;
    const shiftY = (y: number): number => y - this.#baseHeight;
    return {
      bounces: record.bounces.map(({ x, y, t }) => ({ x: shiftX(x), y: shiftY(y), t })),
      landing: shiftX(landing),
      path: { t: path.t, x: path.x.map(shiftX), y: path.y.map(shiftY) },
    };
  }
}
