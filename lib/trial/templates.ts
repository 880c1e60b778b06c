import { z } from "zod";
import { InputError, requireOneOf } from "../core/errors.js";
import { memoize } from "../core/memoize.js";
import {
  DEFAULT_TEMPLATES,
  EXTRA_PLACEHOLDERS,
  REMOVABLE_TEMPLATES,
  TEMPLATE_NAMES,
  type TemplateName,
} from "./default-templates.js";

export const templatesSchema = z.partialRecord(z.enum(TEMPLATE_NAMES), z.string());
/** Replacements for some of `DEFAULT_TEMPLATES`. */
export type Templates = z.infer<typeof templatesSchema>;

const MAX_TEMPLATE_LENGTH = 100_000;
/** Captures the name, and the space that an empty value removes. A quote marks nested JSON. */
const PLACEHOLDER = /\{\{([^{}"]*)\}\}( ?)/g;
const PATH_ROOTS = ["problem", "outcome"];

export const listPlaceholders = (text: string): string[] =>
  Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name.trim());

export const listAllowedPlaceholders = (name: TemplateName): string[] => [
  ...listPlaceholders(DEFAULT_TEMPLATES[name]),
  ...(EXTRA_PLACEHOLDERS[name] ?? []),
];

export const isPathPlaceholder = (placeholder: string): boolean =>
  PATH_ROOTS.includes(placeholder.split(".")[0]);

function getNestedValue(values: unknown, keys: string[]): unknown {
  let value = values;
  for (const key of keys) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** The value at a path such as `problem.target`, or `undefined`. */
export const getPathValue = (values: unknown, path: string): unknown =>
  getNestedValue(values, path.split("."));

/** Numbers have at most three decimals. An absent value, such as an unfinished throw's error, is `none`. */
function formatValue(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "none";
  return JSON.stringify(value, (_, part) =>
    typeof part === "number" ? Number(part.toFixed(3)) : part,
  );
}

interface Paragraph {
  prefix: string;
  /** Each placeholder, with the optional space and the literal text that follow it. */
  placeholders: { keys: string[]; space: string; suffix: string }[];
}

function parseParagraph(text: string): Paragraph {
  const [prefix, ...parts] = text.split(PLACEHOLDER);
  const placeholders = Array.from({ length: parts.length / 3 }, (_, index) => {
    const [path, space, suffix] = parts.slice(3 * index, 3 * index + 3);
    return { keys: path.trim().split("."), space, suffix };
  });
  return { prefix, placeholders };
}

const parseTemplate = memoize((template) => template.split("\n\n").map(parseParagraph));

/** Fills the template `name`, and omits each paragraph that is then empty. Values are never rescanned. */
export function renderTemplate(
  templates: Templates | undefined,
  name: TemplateName,
  values: Record<string, unknown> = {},
): string {
  const paragraphs = parseTemplate(templates?.[name] ?? DEFAULT_TEMPLATES[name]);
  let result = "";
  for (const { prefix, placeholders } of paragraphs) {
    let paragraph = prefix;
    for (const { keys, space, suffix } of placeholders) {
      const text = formatValue(getNestedValue(values, keys));
      paragraph += (text && text + space) + suffix;
    }
    if (paragraph) result += result ? `\n\n${paragraph}` : paragraph;
  }
  return result;
}

/** Throws unless `text` is a valid replacement for the template `templateName`. */
export function checkTemplate(templateName: string, text: unknown): void {
  const name = requireOneOf("template", templateName, TEMPLATE_NAMES);
  if (typeof text !== "string" || text.length > MAX_TEMPLATE_LENGTH) {
    throw new InputError(
      `The template ${name} must be a string of at most ${MAX_TEMPLATE_LENGTH} characters.`,
    );
  }
  if (text.trim() === "" && !REMOVABLE_TEMPLATES.includes(name))
    throw new InputError(`The template ${name} must not be empty.`);
  const allowed = listAllowedPlaceholders(name);
  for (const placeholder of listPlaceholders(text)) {
    if (allowed.length === 0)
      throw new InputError(
        `The template ${name} takes no placeholder, but has {{${placeholder}}}.`,
      );
    const root = isPathPlaceholder(placeholder) ? placeholder.split(".")[0] : placeholder;
    requireOneOf(`${name} placeholder`, root, allowed);
  }
  for (const [, path, root] of text.replace(PLACEHOLDER, "").matchAll(/\{((\w+)[\w.]*)\}/g)) {
    if (allowed.includes(root))
      throw new InputError(`The template ${name} has {${path}}. Write it as {{${path}}}.`);
  }
}

const usesPlaceholder = (
  templates: Templates | undefined,
  name: TemplateName,
  placeholder: string,
): boolean => listPlaceholders(templates?.[name] ?? DEFAULT_TEMPLATES[name]).includes(placeholder);

/** Whether the opening message states the protocol's word limit. */
export const hasWordLimit = (
  templates: Templates | undefined,
  name: "instruction" | "toolInstruction",
): boolean =>
  templates === undefined ||
  (usesPlaceholder(templates, "user", "instruction") && usesPlaceholder(templates, name, "words"));

/**
 * Validates `requested`, and returns the templates that differ from the defaults, if any. A replaced
 * `instruction` applies to every method and round: it also replaces `toolInstruction`, and without
 * `{{words}}` the follow-ups no longer ask for brevity.
 */
export function resolveTemplates(requested: Templates = {}): Templates | undefined {
  const entries = Object.entries(requested).filter(([, text]) => text !== undefined);
  for (const [name, text] of entries) checkTemplate(name, text);
  const templates: Templates = Object.fromEntries(entries);
  if ((templates.instruction ?? DEFAULT_TEMPLATES.instruction) !== DEFAULT_TEMPLATES.instruction) {
    templates.toolInstruction ??= templates.instruction;
    if (!usesPlaceholder(templates, "instruction", "words")) {
      for (const name of ["critiqueRequest", "checkRequest", "correctionRequest"] as const)
        templates[name] ??= DEFAULT_TEMPLATES[name].replace(" briefly", "");
    }
  }
  const changedNames = TEMPLATE_NAMES.filter(
    (name) => (templates[name] ?? DEFAULT_TEMPLATES[name]) !== DEFAULT_TEMPLATES[name],
  );
  if (changedNames.length === 0) return undefined;
  return Object.fromEntries(changedNames.map((name) => [name, templates[name]]));
}
