import { formatMetres } from "../core/format.js";

/** Formats `length` (m) with a true minus sign and a non-breaking space. */
export const typesetMetres = (length: number): string => formatMetres(length, "typeset");

/** `1 trial`, `1,000 trials`. */
export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalise = (text: string): string => text[0].toUpperCase() + text.slice(1);
