import type { Command } from "commander";
import { InputError } from "../../core/errors.js";

/**
 * Makes each single-value option of `command` an error when it is given twice with different values.
 * Commander would keep the last. An option whose parser extends the previous list may be repeated.
 */
export function rejectRepeatedOptions(command: Command): Command {
  for (const option of command.options) {
    if (option.isBoolean() || option.negate) continue;
    const parseValue = option.parseArg?.bind(option) ?? ((text: string): unknown => text);
    let previousText: string | undefined;
    option.argParser((text, previous: unknown) => {
      const value = parseValue(text, previous);
      const isCollected =
        Array.isArray(value) && Array.isArray(previous) && value.length > previous.length;
      if (previousText !== undefined && previousText !== text && !isCollected)
        throw new InputError(`${option.long} is given twice, but takes one value.`);
      previousText = text;
      return value;
    });
  }
  return command;
}
