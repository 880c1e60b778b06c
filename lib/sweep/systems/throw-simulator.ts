import type { BounceEngine, Scene } from "../../physics/bounce/engine.js";
import { createEngine } from "../../physics/bounce/engines.js";
import { ExactEngine } from "../../physics/bounce/exact.js";
import { type BounceSetup, prepareScene } from "../../physics/bounce/setup.js";
import { type MapSimulator, STATUS_CODES } from "../system.js";
import { createParametricTerrain, TERRAIN_AXIS_NAMES } from "./throw-terrain.js";

/** The order of the values in a point. */
export const THROW_AXIS_NAMES = [
  "height",
  "velocity",
  "restitution",
  "gravity",
  "target",
  "friction",
  "difficulty",
  "amplitude",
  "frequency",
  "radius",
] as const;
const [HEIGHT, VELOCITY, RESTITUTION, GRAVITY, TARGET, FRICTION] = THROW_AXIS_NAMES.keys();
const [DIFFICULTY, AMPLITUDE, FREQUENCY, RADIUS] = [...THROW_AXIS_NAMES.keys()].slice(FRICTION + 1);

const QUANTITIES = ["landing", "error", "signed-error", "flight-time", "success"];
const [LANDING, ERROR, SIGNED_ERROR, FLIGHT_TIME] = QUANTITIES.keys();

export interface ThrowContext {
  scene: Scene;
  /** Has no `terrain` if that is a function, which cannot be sent to a worker. */
  setup: Partial<BounceSetup>;
  tolerance: number;
}

/** Simulates throws. It rebuilds its engine only when an axis changes the geometry. */
export class ThrowSimulator implements MapSimulator {
  status = 0;
  /** The engine reads its physical parameters from this copy at each throw. */
  private scene: Scene;
  private engine: BounceEngine;
  private readonly quantity: number;
  /** The indices in a point of the axes that change the geometry. */
  private readonly geometryIndices: number[];
  private readonly hasTerrainAxis: boolean;
  private readonly hasSineAxis: boolean;
  private readonly previousPoint = new Float64Array(THROW_AXIS_NAMES.length).fill(Number.NaN);
  private isValidStart = false;

  constructor(
    private readonly context: ThrowContext,
    quantity: string,
    axisNames: readonly string[],
  ) {
    this.scene = { ...context.scene };
    this.engine = createEngine(this.scene);
    this.quantity = QUANTITIES.indexOf(quantity);
    this.geometryIndices = [DIFFICULTY, AMPLITUDE, FREQUENCY, RADIUS].filter((index) =>
      axisNames.includes(THROW_AXIS_NAMES[index]),
    );
    this.hasTerrainAxis = TERRAIN_AXIS_NAMES.some((name) => axisNames.includes(name));
    this.hasSineAxis = this.hasTerrainAxis && !axisNames.includes("difficulty");
  }

  simulate(point: Float64Array): number {
    const { previousPoint, geometryIndices } = this;
    for (let i = 0; i < geometryIndices.length; i++)
      if (point[geometryIndices[i]] !== previousPoint[geometryIndices[i]]) this.setGeometry(point);
    const { engine, scene } = this;
    const height = point[HEIGHT];
    if (height !== previousPoint[HEIGHT]) {
      previousPoint[HEIGHT] = height;
      this.isValidStart = engine.describeInvalidStart(height) === undefined;
    }
    if (!this.isValidStart) {
      this.status = STATUS_CODES["start-in-ground"];
      return Number.NaN;
    }
    scene.restitution = point[RESTITUTION];
    scene.gravity = point[GRAVITY];
    scene.friction = point[FRICTION];
    const landing = engine.simulateThrow(height, point[VELOCITY]);
    this.status = engine.endReason === undefined ? 0 : STATUS_CODES[engine.endReason];
    const { quantity } = this;
    if (quantity === LANDING) return landing;
    if (quantity === FLIGHT_TIME) return engine.flightTime;
    const signedError = landing - point[TARGET];
    if (quantity === SIGNED_ERROR) return signedError;
    if (quantity === ERROR) return Math.abs(signedError);
    return Math.abs(signedError) <= this.context.tolerance ? 1 : 0;
  }

  private setGeometry(point: Float64Array): void {
    const { setup } = this.context;
    const { engine, previousPoint, geometryIndices } = this;
    for (let i = 0; i < geometryIndices.length; i++)
      previousPoint[geometryIndices[i]] = point[geometryIndices[i]];
    if (
      this.hasSineAxis &&
      engine instanceof ExactEngine &&
      engine.setSine(point[AMPLITUDE], point[FREQUENCY])
    )
      return;
    previousPoint[HEIGHT] = Number.NaN;
    const parameters = this.hasSineAxis
      ? { amplitude: point[AMPLITUDE], frequency: point[FREQUENCY] }
      : { difficulty: point[DIFFICULTY] };
    const terrain = this.hasTerrainAxis ? createParametricTerrain(parameters) : setup.terrain;
    const radius = this.scene.engine === "planck" ? point[RADIUS] : undefined;
    this.scene = prepareScene({ ...setup, terrain, radius } as BounceSetup);
    this.engine = createEngine(this.scene);
  }
}
