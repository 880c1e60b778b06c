/** Rounds `value` to `digits` significant digits. */
export const roundToSignificant = (value: number, digits: number): number =>
  Number(value.toPrecision(digits));

const POWERS_OF_TEN = [1, 10, 100, 1000];

/** Rounds `value` to `decimals` decimal places. */
export function roundToDecimals(value: number, decimals: number): number {
  const scaled = value * POWERS_OF_TEN[decimals];
  const rounded = Math.round(scaled);
  // `toFixed` is ten times slower, and differs only at zero or where `scaled` may be inexact at a tie.
  const isExact = rounded !== 0 && Math.abs(scaled) < 1e9 && Math.abs(scaled - rounded) < 0.499;
  return isExact ? rounded / POWERS_OF_TEN[decimals] : Number(value.toFixed(decimals));
}

const METRE_FORMATS = {
  /** Two decimals, for tables and reports: "1.50 m". */
  fixed: (length: number) => `${length.toFixed(2)} m`,
  /** As `fixed`, with a minus sign and a non-breaking space, for web pages. */
  typeset: (length: number) => `${length.toFixed(2).replace("-", "−")}\u00a0m`,
  /** At most two decimals: "1.5 m". Prompts use it, so a change requires a new `PROMPT_VERSION`. */
  compact: (length: number) => `${roundToDecimals(length, 2)} m`,
  /** Six significant digits. Models see it in error messages, so it is part of the prompts too. */
  precise: (length: number) => `${roundToSignificant(length, 6)} m`,
};

/** Formats `length` (m) with its unit. */
export const formatMetres = (length: number, style: keyof typeof METRE_FORMATS = "fixed"): string =>
  METRE_FORMATS[style](length);

/** Formats `fraction` as a percentage: 0.125 is "12.50%". */
export const formatPercent = (fraction: number, decimals = 2): string =>
  `${(100 * fraction).toFixed(decimals)}%`;
