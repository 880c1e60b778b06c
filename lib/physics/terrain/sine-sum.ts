import { sin } from "../../core/math.js";
import type { CurvePoint } from "./formula-curve.js";

/** Samples per period in `SINES` and in a profile. It is a power of two, so that an index wraps by a mask. */
const TABLE_SIZE = 1024;
const TABLE_MASK = TABLE_SIZE - 1;
const TABLE_STEP = (2 * Math.PI) / TABLE_SIZE;
const SINES = new Float64Array(TABLE_SIZE).map((_, i) => sin(i * TABLE_STEP));

/** Adding and subtracting this rounds a double to an integer. */
const ROUNDING_OFFSET = 1.5 * 2 ** 52;

/** A sum of harmonics of one fundamental, with its samples over one period. */
interface Profile {
  terms: { amplitude: number; harmonic: number }[];
  samples: Float64Array;
  /** An upper bound on the sum's absolute value. */
  maxHeight: number;
}

function createProfile(...pairs: [amplitude: number, harmonic: number][]): Profile {
  const terms = pairs.map(([amplitude, harmonic]) => ({ amplitude, harmonic }));
  const samples = new Float64Array(TABLE_SIZE);
  let amplitudeSum = 0;
  let chordError = 0;
  for (const { amplitude, harmonic } of terms) {
    for (let i = 0; i < TABLE_SIZE; i++)
      samples[i] += amplitude * SINES[(i * harmonic) & TABLE_MASK];
    amplitudeSum += amplitude;
    chordError += (amplitude * (harmonic * TABLE_STEP) * (harmonic * TABLE_STEP)) / 8;
  }
  return { terms, samples, maxHeight: Math.min(amplitudeSum, Math.max(...samples) + chordError) };
}

/** Every frequency of the paper's terrains is a multiple of this (rad/m). */
const FUNDAMENTAL = 0.05;
const UNIT_SINE = createProfile([1, 20]);
const EASY = createProfile([0.15, 5]);
const HARD = createProfile([0.6, 18], [0.15, 45], [0.05, 90]);

/** A sine or a blend of the paper's surfaces, from x = −extent to extent. It can be sent to a worker. */
export type SineCurve = { extent: number } & (
  | { kind: "sine"; amplitude: number; frequency: number }
  | { kind: "blend"; d: number }
);

/** Evaluates a `SineCurve`. All instances share their tables, so construction is cheap. */
export class SineSum implements CurvePoint {
  /** The results of `evaluate`: y, y′ and y″. NaN makes V8 store the fields as doubles. */
  height = Number.NaN;
  slope = Number.NaN;
  curvature = Number.NaN;

  /** Upper bounds on y (m), on |y″| (1/m) and on the terms' frequencies (rad/m). */
  maxHeight = Number.NaN;
  maxCurvature = Number.NaN;
  maxFrequency = Number.NaN;
  /** y(i · sampleSpacing) = firstWeight · firstSamples[i mod its length] + the same of the second. */
  sampleSpacing = Number.NaN;
  firstWeight = Number.NaN;
  secondWeight = Number.NaN;
  firstSamples = UNIT_SINE.samples;
  readonly secondSamples = HARD.samples;
  /** The amplitude (m) and frequency (rad/m) of each non-zero term, interleaved, up to `termsLength`. */
  private readonly terms: number[] = [];
  private termsLength = 0;

  constructor(curve: SineCurve) {
    this.setCurve(curve);
  }

  /** Replaces the curve in place, so that a sweep can change it at each cell. */
  setCurve(curve: SineCurve): void {
    const isSine = curve.kind === "sine";
    const first = isSine ? UNIT_SINE : EASY;
    const fundamental = isSine ? FUNDAMENTAL * Math.abs(curve.frequency) : FUNDAMENTAL;
    this.firstWeight = isSine ? curve.amplitude * Math.sign(curve.frequency) : 1 - curve.d;
    this.secondWeight = isSine ? 0 : curve.d;
    this.firstSamples = first.samples;
    this.sampleSpacing = TABLE_STEP / fundamental;
    this.maxHeight =
      Math.abs(this.firstWeight) * first.maxHeight + this.secondWeight * HARD.maxHeight;
    this.termsLength = this.maxCurvature = this.maxFrequency = 0;
    this.addTerms(first, this.firstWeight, fundamental);
    this.addTerms(HARD, this.secondWeight, fundamental);
  }

  private addTerms({ terms }: Profile, weight: number, fundamental: number): void {
    if (weight === 0) return;
    for (let i = 0; i < terms.length; i++) {
      const amplitude = weight * terms[i].amplitude;
      const frequency = terms[i].harmonic * fundamental;
      this.terms[this.termsLength++] = amplitude;
      this.terms[this.termsLength++] = frequency;
      this.maxCurvature += Math.abs(amplitude) * frequency * frequency;
      this.maxFrequency = frequency;
    }
  }

  /** Sets `height`, `slope` and `curvature` at x, to the rounding error of each term's phase. */
  evaluate(x: number): void {
    const { terms, termsLength } = this;
    const scaledX = x * (1 / TABLE_STEP);
    let height = 0;
    let slope = 0;
    let curvature = 0;
    for (let i = 0; i < termsLength; i += 2) {
      const frequency = terms[i + 1];
      // Angle addition from the nearest table entry. |r| < 0.0031, so the omitted terms are below 1e-17.
      const phase = scaledX * frequency;
      const index = phase + ROUNDING_OFFSET - ROUNDING_OFFSET;
      const r = (phase - index) * TABLE_STEP;
      const r2 = r * r;
      const sinR = r + r * r2 * (r2 * (1 / 120) - 1 / 6);
      const cosR = 1 + r2 * (r2 * (1 / 24) - 0.5);
      const tableSin = terms[i] * SINES[index & TABLE_MASK];
      const tableCos = terms[i] * SINES[((index & TABLE_MASK) + TABLE_SIZE / 4) & TABLE_MASK];
      const term = tableSin * cosR + tableCos * sinR;
      height += term;
      slope += frequency * (tableCos * cosR - tableSin * sinR);
      curvature -= frequency * frequency * term;
    }
    this.height = height;
    this.slope = slope;
    this.curvature = curvature;
  }
}
