import { requireInteger } from "../core/errors.js";
import { createRandom } from "../core/random.js";
import type { MapSettings, MapSystem } from "../sweep/system.js";
import { getFamily } from "../tasks/families.js";
import { createTaskSystem } from "../tasks/map-system.js";
import { resolveTaskSpec } from "../tasks/names.js";
import { checkTask, mergePlugins, type Plugin } from "./plugins.js";

/** The system and the initial settings for a map of one problem of the task `name`. */
export async function resolveTaskMap(
  name: string,
  problemIndex = 0,
  pluginList: Plugin[] = [],
): Promise<{ system: MapSystem; settings: MapSettings }> {
  const index = requireInteger("problem", problemIndex);
  const plugins = mergePlugins(pluginList);
  const spec = resolveTaskSpec(name, {}, "paper", plugins);
  const family = getFamily(spec, plugins);
  await family.load?.(spec);
  const task = checkTask(family.createTask(spec, plugins), name);
  const problem = task.draw(createRandom("map-problem", index), { index, warmUp: false });
  return (
    family.getMapSystem?.(spec, problem) ?? {
      system: createTaskSystem(task, { problem, index }, family.declareMap?.(spec)),
      settings: {},
    }
  );
}
