import { InputError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { BounceEngine, EngineName, Scene } from "./engine.js";
import { ExactEngine } from "./exact.js";
import { PymunkEngine } from "./pymunk.js";

/** Increment an engine's version whenever its results change. Runs store it. */
export const ENGINE_VERSIONS: Record<EngineName, number> = { exact: 2, pymunk: 1, planck: 2 };
export const ENGINES = Object.keys(ENGINE_VERSIONS) as EngineName[];

/** The largest magnitude of a throw's velocity (m/s). */
export const getMaxVelocity = (name?: EngineName): number =>
  name === "planck" ? LIMITS.planckVelocity : LIMITS.start;

const engineClasses: Partial<Record<EngineName, new (scene: Scene) => BounceEngine>> = {
  exact: ExactEngine,
  pymunk: PymunkEngine,
};

/** Imports an engine, so that `createEngine` can construct it. Only `planck` requires this. */
export async function loadEngine(name?: EngineName): Promise<void> {
  if (name === "planck") engineClasses.planck ??= (await import("./planck.js")).PlanckEngine;
}

export function createEngine(scene: Scene): BounceEngine {
  const EngineClass = engineClasses[scene.engine];
  if (!EngineClass) throw new InputError(`Call \`await loadEngine("${scene.engine}")\` first.`);
  return new EngineClass(scene);
}
