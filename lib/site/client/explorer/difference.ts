import type { MapPlan } from "../../../sweep/map-plan.js";
import { subtractGrids } from "../shared/map-grid.js";
import type { MapRequest } from "../shared/map-passes.js";
import type { MapState } from "../shared/use-map.js";

/** The names of the settings in which two maps differ. A setting on an axis has no effect. */
export function listDifferingSettings(first: MapPlan, second: MapPlan): string[] {
  const [base, other] = [first, second].map(({ variants }) => variants[0].settings);
  return Object.keys({ ...base, ...other }).filter(
    (name) => JSON.stringify(base[name]) !== JSON.stringify(other[name]),
  );
}

/** The request for `second` minus `first`. Its `versus` is complete only if one setting differs. */
export function createDifferenceRequest(first: MapRequest, second: MapRequest): MapRequest {
  const names = listDifferingSettings(first.plan, second.plan);
  const [variant] = second.plan.variants;
  const name = names.length === 1 ? names[0] : "settings";
  // A parameter at its default value is absent from the settings.
  const value = variant.settings[name] ?? variant.axes.find((axis) => axis.name === name)?.value;
  const versus = { name, value };
  return {
    spec: { ...first.spec, versus },
    plan: { ...first.plan, versus, variants: [first.plan.variants[0], variant] },
  };
}

/** Subtracts the finest pass that both maps have completed, so that no cell mixes two resolutions. */
export function subtractMaps(request: MapRequest, first: MapState, second: MapState): MapState {
  const fraction = Math.min(first.fraction, second.fraction);
  for (const pass of first.passes.toReversed()) {
    const other = second.passes.find(({ size }) => size === pass.size);
    if (other === undefined) continue;
    const grid = subtractGrids(pass, other, request.plan.metric);
    return { request, grid, passes: [grid], fraction, isStale: false };
  }
  return { passes: [], fraction, isStale: false };
}
