import { InputError } from "../core/errors.js";
import { getFamily, listFamilies, type TaskSpec } from "../tasks/families.js";
import type { TaskContext } from "../tasks/family.js";
import { getDefaultRules } from "../tasks/specs.js";
import type { RuleOptions } from "./cell-config.js";

/** The options that apply to `spec`, with their values under the protocol. */
function getOptionDefaults(spec: TaskSpec, { protocol, plugins }: TaskContext): object {
  const { answers, temperature } = getDefaultRules(spec, protocol, plugins);
  const familyDefaults = getFamily(spec, plugins).getOptionDefaults?.(spec, protocol);
  return { rounds: answers - 1, temperature, ...familyDefaults };
}

/** The options of `spec` that differ from the protocol, such as `target=30`. */
export function formatVariant(spec: TaskSpec, context: TaskContext): string {
  return Object.entries(getOptionDefaults(spec, context))
    .flatMap(([name, defaultValue]) => {
      const value = String(Reflect.get(context.options, name) ?? defaultValue);
      return value === String(defaultValue) ? [] : [`${name}=${value}`];
    })
    .join(" ");
}

function parseOptionValue(text: string): unknown {
  if (text.includes(",")) return text.split(",").map(Number);
  return Number.isNaN(Number(text)) ? text : Number(text);
}

/** The inverse of `formatVariant`. */
export const parseVariant = (variant: string): RuleOptions =>
  Object.fromEntries(
    Array.from(variant.matchAll(/(\w+)=(\S+)/g), ([, name, text]) => [
      name,
      parseOptionValue(text),
    ]),
  );

/** Throws if a family's option is set but applies to none of `specs`, and so would be ignored. */
export function checkOptionsApply(specs: TaskSpec[], context: TaskContext): void {
  for (const { optionSchemas = {}, optionTasks = {} } of listFamilies(context.plugins)) {
    for (const name of Object.keys(optionSchemas)) {
      if (name in optionTasks || Reflect.get(context.options, name) === undefined) continue;
      if (!specs.some((spec) => name in getOptionDefaults(spec, context)))
        throw new InputError(`The option ${name} applies to none of these tasks.`);
    }
  }
}
