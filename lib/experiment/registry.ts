import { createUnknownNameError, InputError } from "../core/errors.js";
import { METHODS } from "../methods/methods.js";
import { COPY_EXAMPLE, GENERAL_SOLVERS } from "../methods/solvers.js";
import { getFamily, listFamilies, type TaskSpec } from "../tasks/families.js";
import type { Method, Solver } from "../trial/method.js";
import type { Plugin } from "./plugins.js";

/** Every method and solver. Several families may define the same name. */
export const listMethods = (plugins: Plugin = {}): (Method | Solver)[] => [
  ...METHODS,
  ...GENERAL_SOLVERS,
  ...listFamilies(plugins).flatMap(({ methods = [] }) => methods),
  ...(plugins.methods ?? []),
];

export const isSolver = (method: Method | Solver): method is Solver => "move" in method;

/** The method whose example pool `method` uses: `simlm` for `copy-example:simlm`, otherwise itself. */
export const getExampleSource = (method: string): string => method.replace(`${COPY_EXAMPLE}:`, "");

/** The method or solver `name` for `task`, or `undefined` if it supports only other families. */
export function findMethod(
  name: string,
  task: TaskSpec,
  plugins: Plugin = {},
): Method | Solver | undefined {
  const baseName = getExampleSource(name) === name ? name : COPY_EXAMPLE;
  const { methods: familyMethods = [] } = getFamily(task, plugins);
  const method = [
    ...familyMethods,
    ...METHODS,
    ...GENERAL_SOLVERS,
    ...(plugins.methods ?? []),
  ].find(({ name, kind = task.kind }) => name === baseName && kind === task.kind);
  if (method) return method;
  const knownNames = new Set(listMethods(plugins).map((candidate) => candidate.name));
  if (knownNames.has(baseName)) return undefined;
  throw createUnknownNameError("method", name, [...knownNames]);
}

export function requireMethod(name: string, task: TaskSpec, plugins?: Plugin): Method | Solver {
  const method = findMethod(name, task, plugins);
  if (method === undefined)
    throw new InputError(`The method ${name} does not support the task ${task.name}.`);
  return method;
}
