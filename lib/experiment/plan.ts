import { InputError, requireInteger } from "../core/errors.js";
import type { OptionSchemas } from "../core/schema.js";
import { COPY_EXAMPLE } from "../methods/solvers.js";
import type { TaskSpec } from "../tasks/families.js";
import { expandTaskName, listOptionTasks, resolveTaskSpec } from "../tasks/names.js";
import { createTask, listMetrics, listWarmUpTasks } from "../tasks/specs.js";
import { resolveWarmUpRule } from "../trial/examples.js";
import type { Method, Solver } from "../trial/method.js";
import { parseProtocolName } from "../trial/rules.js";
import { resolveTemplates } from "../trial/templates.js";
import { buildCellConfig, resolveRules } from "./cell-config.js";
import { type CellPlan, type Manifest, RUN_FORMAT, type WarmUpPlan } from "./manifest.js";
import { checkPlanOptions, type PlanOptions } from "./plan-options.js";
import { checkTask } from "./plugins.js";
import { getPreset } from "./presets.js";
import { findMethod, isSolver, requireMethod } from "./registry.js";
import { checkOptionsApply, formatVariant } from "./variant.js";
import { getVersions } from "./versions.js";

const MAX_TRIALS = 10_000_000;
const MAX_EXAMPLES = 100;

function resolveTaskNames(options: PlanOptions, presetTasks: string[] = []): string[] {
  const optionTasks = listOptionTasks(options);
  const named = options.tasks ?? (optionTasks.length > 0 ? [] : presetTasks);
  const implied = optionTasks.filter((name) => !named.some((task) => task.startsWith(name)));
  const names = [...new Set([...named, ...implied].flatMap(expandTaskName))];
  if (names.length === 0)
    throw new InputError("No task is selected. Give a preset such as table1, or --task.");
  return names;
}

/** The cells of one task. A solver is zero-shot, except that `copy-example` follows each few-shot cell. */
function listCellIds(
  methods: (Method | Solver)[],
  exampleCounts: number[],
): Pick<CellPlan, "method" | "examples">[] {
  const hasCopyExample = methods.some(({ name }) => name === COPY_EXAMPLE);
  return methods.flatMap((method) => {
    const { name } = method;
    if (isSolver(method)) return name === COPY_EXAMPLE ? [] : [{ method: name, examples: 0 }];
    return exampleCounts.flatMap((examples) => [
      { method: name, examples },
      ...(hasCopyExample && examples > 0 ? [{ method: `${COPY_EXAMPLE}:${name}`, examples }] : []),
    ]);
  });
}

function checkMethodsApply(methodNames: string[], cells: CellPlan[]): void {
  for (const name of methodNames) {
    if (cells.some(({ method }) => method.split(":")[0] === name)) continue;
    const hint =
      name === COPY_EXAMPLE ? " It requires a throw task, examples and a model's method." : "";
    throw new InputError(`The method ${name} supports none of these tasks.${hint}`);
  }
}

/**
 * Builds the manifest of a run, without its model.
 * @param callerSchemas The options that the caller reads in addition to `PlanOptions`.
 */
export function buildPlan(options: PlanOptions, callerSchemas: OptionSchemas = {}): Manifest {
  const plugins = checkPlanOptions(options, callerSchemas);
  const protocol = parseProtocolName(options.protocol);
  const context = { options, protocol, plugins };
  const preset = options.preset === undefined ? undefined : getPreset(options.preset, protocol);
  const specsByName = new Map<string, TaskSpec>();
  const addTask = (name: string): TaskSpec => {
    const spec = specsByName.get(name) ?? resolveTaskSpec(name, options, protocol, plugins);
    specsByName.set(name, spec);
    return spec;
  };
  const trials = requireInteger(
    "The number of trials",
    options.trials ?? preset?.trials ?? 100,
    1,
    MAX_TRIALS,
  );
  const exampleCounts = [...new Set(options.examples ?? preset?.examples ?? [0])];
  for (const count of exampleCounts)
    requireInteger("The number of examples", count, 0, MAX_EXAMPLES);
  const methodNames = [...new Set(options.methods ?? ["cot", "simlm"])];

  const cells: CellPlan[] = [];
  const warmUps = new Map<string, WarmUpPlan>();
  for (const spec of resolveTaskNames(options, preset?.tasks).map(addTask)) {
    const { name: task, experiment } = spec;
    const rules = resolveRules(spec, context);
    const variant = formatVariant(spec, context);
    const methods = methodNames.flatMap((name) => findMethod(name, spec, plugins) ?? []);
    for (const { method, examples } of listCellIds(methods, exampleCounts)) {
      const config = buildCellConfig(requireMethod(method, spec, plugins), rules);
      cells.push({ task, method, examples, trials, variant, ...config });
      const { policy, sampling } = config;
      if (examples === 0 || !sampling) continue;
      const tasks = listWarmUpTasks(spec, plugins).map((name) => addTask(name).name);
      warmUps.set(`${experiment}/${method}`, { experiment, method, tasks, policy, sampling });
    }
  }
  const specs = [...specsByName.values()];
  checkMethodsApply(methodNames, cells);
  checkOptionsApply(specs, context);
  const templates = resolveTemplates(options.templates);
  if (templates && cells.every(({ source }) => source === "reference"))
    throw new InputError("Templates apply to none of these methods: a solver has no prompt.");
  return {
    format: RUN_FORMAT,
    protocol,
    seed: requireInteger("The seed", options.seed ?? 0, 0, Number.MAX_SAFE_INTEGER),
    ...(templates && { templates }),
    versions: getVersions(specs, plugins),
    warmUpRule: resolveWarmUpRule(options.warmUp ?? {}, MAX_TRIALS),
    tasks: specs,
    metrics: Object.fromEntries(
      specs.map((spec) => [
        spec.name,
        listMetrics(checkTask(createTask(spec, plugins), spec.name)),
      ]),
    ),
    cells,
    warmUps: [...warmUps.values()],
  };
}
