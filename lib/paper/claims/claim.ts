import { formatPercent } from "../../core/format.js";
import type { Interval } from "../../stats/intervals.js";
import {
  type CountRule,
  type Decision,
  decideByCount,
  decideByRange,
  NOT_TESTABLE,
  type OpenRange,
} from "./rules.js";

/** What a verdict is evidence of. Claims of different kinds are never summed. */
export const CLAIM_KINDS = {
  rerun: "Claims that need an experiment",
  "table-check": "The text against its own tables",
  "code-check": "The text against the released code",
  finding: "Our own statements",
} as const;

/** Where the evidence for a claim is shown. */
export interface ClaimLink {
  /** A notebook's name, without `.ipynb`. */
  notebook: string;
  /** The name of a figure that the notebook saves, or empty. */
  figure: string;
  /** The heading of the notebook's section that has the table, or empty. */
  section: string;
}

/** One row of the ledger. Its values are text with units, and empty where there is none. */
export interface Claim extends Omit<Decision, "detectable">, ClaimLink {
  /** Stable across versions and runs, and valid as a URL fragment. */
  id: string;
  kind: keyof typeof CLAIM_KINDS;
  /** The paper's `results`, its `physics`, its `settings` against its code, or our `findings`. */
  part: "results" | "physics" | "settings" | "findings";
  /** The section, table or figure of the paper. */
  place: string;
  /** The claim, in our words. */
  claim: string;
  published: string;
  ours: string;
  /** The 95% interval of `ours`, if that is an estimate. */
  interval: string;
  /** The source of `ours`. `published`: derived from the paper's tables or the authors' code. */
  source: "published" | "measured" | "reference";
  /** If inconclusive, the smallest detectable effect. */
  detectable: string;
  /** How the claim was interpreted, and the limits of the verdict. */
  note: string;
}

/** A formatted estimate and its verdict. */
export type Evidence = Pick<Claim, "ours" | "interval" | "rule" | "verdict" | "detectable">;

/** A claim before `completeClaims` adds its defaults and link. */
export type ClaimDraft = Evidence &
  Pick<Claim, "id" | "place" | "claim"> &
  Partial<Pick<Claim, "kind" | "part" | "source" | "published" | "note">>;

/** Formats a number with its unit. */
export type Formatter = (value: number) => string;
export const formatShare: Formatter = (value) => formatPercent(value, value < 0.02 ? 2 : 1);
export const formatPoints: Formatter = (value) => `${(100 * value).toFixed(2)} points`;
export const formatDecimal: Formatter = (value) => value.toFixed(2);

export const formatRange = (values: readonly number[], format: Formatter): string =>
  `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
export const formatAgreementCount = (agreements: readonly boolean[]): string =>
  `${agreements.filter(Boolean).length} of ${agreements.length}`;
export const formatBounds = ({ low, high }: Interval, format: Formatter): string =>
  low === null || high === null || low === high ? "" : formatRange([low, high], format);

export const NO_DETECTABLE_EFFECT = "none, with these data";

/** The interval of a value that has no sampling error. */
export const createExactInterval = (value: number): Interval => ({
  value,
  low: value,
  high: value,
});

export function createEvidence(
  { detectable, rule, verdict }: Decision,
  ours: string,
  formatEffect: Formatter = formatDecimal,
): Evidence {
  const fallback = verdict === "inconclusive" ? NO_DETECTABLE_EFFECT : "";
  return {
    rule,
    verdict,
    ours,
    interval: "",
    detectable: detectable === undefined ? fallback : formatEffect(detectable),
  };
}

/** The fields of a claim whose experiment cannot be repeated. */
export const markUntestable = (ours = ""): Evidence & Pick<Claim, "kind"> => ({
  ...createEvidence(NOT_TESTABLE, ours),
  kind: "rerun",
});

/** @param noun What `agreements` counts, in the plural. */
export const evaluateCount = (
  rule: CountRule,
  agreements: readonly boolean[],
  noun: string,
): Evidence =>
  createEvidence(
    decideByCount(rule, agreements),
    `${formatAgreementCount(agreements)} ${noun}`,
    (requiredCount) => `${requiredCount} of ${agreements.length} in one direction`,
  );

/** @param formatEffect Formats the smallest detectable distance from a bound of `range`. */
export function evaluateEstimate(
  estimate: Interval,
  range: OpenRange,
  format: Formatter,
  formatEffect: Formatter = format,
): Evidence {
  const ours = estimate.value === null ? "" : format(estimate.value);
  return {
    ...createEvidence(decideByRange(estimate, range), ours, formatEffect),
    interval: formatBounds(estimate, format),
  };
}
