import { z } from "zod";
import { checkOptionNames, InputError } from "./errors.js";
import { isRecord, type JsonObject } from "./json.js";

export const countSchema = z.int().nonnegative();
export const nameSchema = z.string().min(1);
export const createObjectSchema = <Value>(): z.ZodType<Value> =>
  z.custom<Value>(isRecord, "expected an object");
export const jsonObjectSchema = createObjectSchema<JsonObject>();
export const functionSchema = z.custom(
  (value) => typeof value === "function",
  "expected a function",
);
/** Includes NaN and the infinities, so that the option's own range check reports them. */
export const numberOptionSchema = z.custom<number>(
  (value) => typeof value === "number",
  "expected a number",
);

/** Compiles `schema` at first use, since a page whose CSP forbids `eval` sets `jitless` after its imports load. */
export function compileLazily<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let compiled: Schema | undefined;
  return () => {
    compiled ??= z.config().jitless ? schema : z.compile(schema);
    return compiled;
  };
}

/** Parses `value`, or throws an `InputError` with `prefix` and the path of the first issue. */
export function parseWithSchema<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  prefix: string,
): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(`${prefix} ${path.length > 0 ? `${path.join(".")}: ` : ""}${message}.`);
}

/** The schema of each option, by name. Every option is optional. */
export type OptionSchemas = Record<string, z.ZodType>;

/** Throws if `options` has a key that no element of `schemaSets` declares, or a value that one rejects. */
export function checkOptions(kind: string, options: object, ...schemaSets: OptionSchemas[]): void {
  checkOptionNames(kind, options, [...new Set(schemaSets.flatMap(Object.keys))]);
  for (const [name, schema] of schemaSets.flatMap(Object.entries)) {
    const value: unknown = Reflect.get(options, name);
    if (value !== undefined) parseWithSchema(schema, value, `Invalid ${kind} option "${name}":`);
  }
}
