import { basename, dirname, extname, isAbsolute, join } from "node:path";
import { z } from "zod";
import { checkOptionalType, InputError } from "../core/errors.js";
import { mergePlugins } from "../experiment/plugins.js";
import { StudyError, withKeyPath } from "../experiment/study-error.js";
import { createStudySchema, MODEL_OPTION_SHAPE } from "../experiment/study-schema.js";
import { expandStudy, omitUndefined } from "../runner/study/expand.js";
import type { StudyModel, StudyOptions } from "../runner/study/options.js";

const LIMIT_KEYS = ["maxCalls", "maxTokens", "maxCost"];
const pluginPathsSchema = z.object(
  { plugins: z.array(z.string()).optional() },
  "A study is a mapping of keys, such as tasks and models",
);

/** The keys whose values differ between a study file and `StudyOptions`. */
type StudyFile = Omit<StudyOptions, "plugins" | "terrain"> & {
  $schema?: string;
  plugins?: string[];
  terrain?: string;
  goal?: string;
};

function parseStudyValue<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // A misspelt key also causes a missing one, and is the more useful error.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  throw new StudyError(path, issue.message.replace(/\.?$/, "."));
}

/** Reports a file that cannot be opened as an error of the key that names it. */
const readReferencedFile = <Value>(
  path: PropertyKey[],
  read: () => Value | Promise<Value>,
): Promise<Value> =>
  withKeyPath(path, async () => {
    try {
      return await read();
    } catch (error) {
      throw error instanceof Error && "syscall" in error ? new InputError(error.message) : error;
    }
  });

/** Converts the parsed contents of `file` to options, and reads the files that they name. */
async function resolveStudyFile(
  value: unknown,
  file: string,
  overrides: StudyOptions,
): Promise<StudyOptions> {
  const { readPuzzle } = await import("./files.js");
  const { readTerrain } = await import("./options/physics.js");
  const { loadPlugins } = await import("./options/plugins.js");
  const resolvePath = (path: string): string =>
    isAbsolute(path) ? path : join(dirname(file), path);
  const plugins = [...(overrides.plugins ?? [])];
  for (const [index, path] of (parseStudyValue(pluginPathsSchema, value).plugins ?? []).entries()) {
    const [plugin] = await withKeyPath(["plugins", index], () => loadPlugins([resolvePath(path)]));
    if (!plugins.includes(plugin)) plugins.push(plugin);
  }
  const fields = parseStudyValue(createStudySchema(mergePlugins(plugins)), value);
  for (const key of LIMIT_KEYS) if (fields[key] === "none") fields[key] = Infinity;
  const { $schema, terrain, goal, out, ...options } = fields as StudyFile;

  function resolveModelEntry(entry: StudyModel): StudyModel {
    const [, path] = /^local:(?!hf:)(.+)$/.exec(String(entry.model)) ?? [];
    const resolved = { ...entry, model: path ? `local:${resolvePath(path)}` : entry.model };
    for (const key of Object.keys(MODEL_OPTION_SHAPE))
      if (key in overrides) Reflect.deleteProperty(resolved, key);
    return resolved;
  }
  return {
    ...options,
    terrain:
      terrain === undefined
        ? undefined
        : await readReferencedFile(["terrain"], () => readTerrain(terrain, dirname(file))),
    puzzle:
      goal === undefined
        ? undefined
        : await readReferencedFile(["goal"], () => readPuzzle(resolvePath(goal))),
    out: out === undefined ? join("runs", basename(file, extname(file))) : resolvePath(out),
    models: options.models?.map(resolveModelEntry),
    ...overrides,
    warmUp: { ...options.warmUp, ...omitUndefined(overrides.warmUp ?? {}) },
    templates: { ...options.templates, ...overrides.templates },
    plugins,
  };
}

/**
 * Reads and validates a study file, in YAML or JSON, and imports the plugins that it names.
 * @param overrides Options that replace the file's. A model's option is replaced in every model.
 */
export async function loadStudy(file: string, overrides: StudyOptions = {}): Promise<StudyOptions> {
  checkOptionalType("The study file", file ?? null, "string");
  const { readYamlFile } = await import("./yaml-file.js");
  const { value, formatLocation } = await readYamlFile(file);
  const definedOverrides = omitUndefined(overrides);
  try {
    const options = await resolveStudyFile(value, file, definedOverrides);
    await expandStudy(options);
    return options;
  } catch (error) {
    if (!(error instanceof StudyError)) throw error;
    const [key] = error.path;
    const isMerged = key === "warmUp" || key === "templates" || key === "plugins";
    if (key in definedOverrides && !isMerged) throw error;
    throw new InputError(`${formatLocation(error.path)}: ${error.message}`);
  }
}
