import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";

/** The subset of JSON Schema that answers use. */
interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  minimum?: number;
  exclusiveMinimum?: number;
}

// Every repetition is bounded, so that generation terminates even in a repetition loop.
const MAX_DIGITS = 6;
const MAX_EXTRA_ITEMS = 16;
const MAX_STRING_LENGTH = 200;

const quoteLiteral = (text: string): string => JSON.stringify(text);
const joinAlternatives = (choices: string[]): string => `(${choices.join(" | ")})`;

/**
 * Builds the GBNF grammar of single-line JSON that matches `schema`. node-llama-cpp's converter
 * requires every optional property, and accepts 50-character numbers and unbounded arrays.
 */
export const buildGrammar = (schema: JsonObject): string =>
  `root ::= ${buildRule(schema as Schema)}`;

function buildRule(schema: Schema): string {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return joinAlternatives(values.map((value) => quoteLiteral(JSON.stringify(value))));
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return joinAlternatives(choices.map(buildRule));
  switch (schema.type) {
    case "boolean":
      return joinAlternatives(['"true"', '"false"']);
    case "integer":
      return buildIntegerRule(schema);
    case "number":
      return `${buildIntegerRule(schema)} ("." [0-9]{1,${MAX_DIGITS}})?`;
    case "string":
      return String.raw`"\"" [^"\\\x00-\x1F]{0,${MAX_STRING_LENGTH}} "\""`;
    case "array":
      return buildArrayRule(schema);
    case "object":
      return buildObjectRule(schema);
    default:
      throw new InputError(`local: has no grammar for the schema ${JSON.stringify(schema)}.`);
  }
}

function buildIntegerRule({ minimum, exclusiveMinimum }: Schema): string {
  const sign = (minimum ?? exclusiveMinimum ?? -1) < 0 ? '"-"? ' : "";
  return `${sign}("0" | [1-9] [0-9]{0,${MAX_DIGITS - 1}})`;
}

function buildArrayRule({
  items = {},
  minItems = 0,
  maxItems = minItems + MAX_EXTRA_ITEMS,
}: Schema): string {
  if (maxItems === 0) return '"[]"';
  const item = buildRule(items);
  const list = `${item} (", " ${item}){${Math.max(0, minItems - 1)},${maxItems - 1}}`;
  return `"[" (${list})${minItems === 0 ? "?" : ""} "]"`;
}

function buildObjectRule({ properties = {}, required = [] }: Schema): string {
  const names = Object.keys(properties);
  const buildField = (name: string): string =>
    `${quoteLiteral(`${JSON.stringify(name)}: `)} ${buildRule(properties[name])}`;
  const buildTrailingField = (name: string): string =>
    `(", " ${buildField(name)})${required.includes(name) ? "" : "?"}`;
  // Property order is fixed, so any property up to the first required one can be first.
  const firstFieldCount = names.findIndex((name) => required.includes(name)) + 1 || names.length;
  const bodies = names
    .slice(0, firstFieldCount)
    .map((name, index) =>
      [buildField(name), ...names.slice(index + 1).map(buildTrailingField)].join(" "),
    );
  return names.length === 0 ? '"{}"' : `"{" ${joinAlternatives(bodies)} "}"`;
}
