import { InputError, requireFinite, requireOneOf } from "../../../core/errors.js";
import { parseNumber } from "../shared/controls.js";
import type { ExplorerState } from "./state.js";

/** Error messages by URL key. The key `""` has an error that belongs to no single field. */
export type FieldErrors = Record<string, string | undefined>;

/** Parses the keys of a state, and records each invalid one instead of stopping at the first. */
export class FieldReader {
  readonly errors: FieldErrors = {};

  constructor(readonly state: ExplorerState) {}

  /** Returns `parse` of the key's text. After an `InputError`, records it and returns `fallback`. */
  read<Value>(key: string, parse: (text: string) => Value, fallback: Value): Value {
    try {
      return parse(this.state[key] ?? "");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.errors[key] ??= error.message;
      return fallback;
    }
  }

  /** Reads one of `choices`. An absent key gives the first. */
  readChoice<Name extends string>(key: string, label: string, choices: readonly Name[]): Name {
    const parseChoice = (text: string): Name => requireOneOf(label, text, choices);
    return this.state[key] === undefined ? choices[0] : this.read(key, parseChoice, choices[0]);
  }

  /** Reads a number within `limits`. An absent key gives `defaultValue`. */
  readNumber(
    key: string,
    label: string,
    defaultValue: number,
    limits: readonly number[] = [],
    validate: (name: string, value: number, ...limits: number[]) => number = requireFinite,
  ): number {
    const parseBoundedNumber = (text: string): number =>
      validate(label, parseNumber(label, text), ...limits);
    return this.state[key] === undefined
      ? defaultValue
      : this.read(key, parseBoundedNumber, defaultValue);
  }
}
