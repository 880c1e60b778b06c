import { InvalidArgumentError } from "commander";

/** Commander's parser for a numeric option. */
export function parseNumber(text: string): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError("It must be a finite number.");
  return value;
}

/** Commander's parser for `1,2,3`. */
export const parseNumberList = (text: string): number[] => text.split(",").map(parseNumber);

/** Commander's parser for `a,b,c`, in an option that may be given many times. */
export const collectNames = (text: string, previous: string[] = []): string[] => [
  ...previous,
  ...text.split(",").map((name) => name.trim()),
];

/** Commander's parser for an option that may be given many times. */
export const collectValues = (text: string, previous: string[] = []): string[] => [
  ...previous,
  text,
];
