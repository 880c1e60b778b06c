import { greatest, group, sum } from "d3-array";
import type { FeedbackEffect } from "../feedback-effects.js";
import { type Claim, formatAgreementCount } from "./claim.js";
import type { ModelClaim } from "./models.js";
import { type ClaimVerdict, decideVerdicts, VERDICTS } from "./rules.js";

/** One headline of the findings, as plain text. */
export interface Headline {
  heading: string;
  text: string;
}

const VERDICT_HEADINGS: Record<ClaimVerdict, string> = {
  supported: "Reproduced",
  contradicted: "Contradicted",
  inconclusive: "Inconclusive",
  "not testable": "Not testable",
};

/** A short form of a claim of the kind `rerun`. Claims with equal summaries are listed once. */
function summariseClaim({ id, claim, published, ours, source }: Claim): string {
  if (id.startsWith("ratio-")) return "Figure 3's ratios";
  if (id.startsWith("pool-random-"))
    return `Table 2's random rate under the ${id.split("-").at(-1)} protocol (${ours})`;
  const summaries: Record<string, string> = {
    "table-1": source === "measured" ? `Table 1's errors (${ours})` : "Table 1's errors",
    "table-2": "Table 2's model rates",
    "all-significant": "the t-tests",
    "pool-flawed-logic": "the quality of reasoning in pool",
    restitution: `a bounce keeps ${published} of the speed (vertically, ${ours})`,
    "flat-advances": "bounces advance on flat ground",
    "sine-turns-back": "the sine can reverse them",
    "sine-is-sensitive": `the sine is more sensitive (${ours})`,
    "difficulty-sparser": `successes get sparser with difficulty (${ours})`,
    "difficulty-breaks-up": "low-error regions get less defined with difficulty",
    "ball-speed": `V is the cue ball's speed (${ours})`,
  };
  return summaries[id] ?? claim;
}

function formatSupportedCount(ledger: readonly Claim[], kind: Claim["kind"]): string {
  const claims = ledger.filter((claim) => claim.kind === kind);
  return `${claims.filter(({ verdict }) => verdict === "supported").length} of ${claims.length}`;
}

/** Random search, for each terrain and sampling range, and the constant answer against Table 1. */
function describeBaselines(ledger: readonly Claim[]): string {
  const claims = ledger.filter(({ id }) => id.startsWith("random-"));
  const supportedCount = claims.filter(({ verdict }) => verdict === "supported").length;
  const constant = ledger.find(({ id }) => id === "constant");
  return (
    `Random search beats every published error in ${supportedCount} of ${claims.length} settings. ` +
    `On flat ground a constant answer misses by ${constant?.ours}, and the best published model by ${constant?.published}.`
  );
}

/** How many of `run`'s SimLM cells improve from first answer to last, and by more than `shuffled`. */
function describeFeedback(run: string, effects: readonly FeedbackEffect[]): string {
  function countDecreases(measure: "change" | "effect"): string {
    // The Holm family is all of `effects`, as in their own `changeHolmP` and `effectHolmP`.
    const tests = decideVerdicts(
      effects.map((row) => ({ row, effect: -(row[measure] ?? 0), p: row[`${measure}P`] })),
    ).filter(({ row }) => row.run === run && row.method === "simlm" && row[`${measure}P`] !== null);
    if (tests.length === 0) return "";
    const increaseCount = tests.filter(({ verdict }) => verdict === "contradicted").length;
    return `lower in ${formatAgreementCount(tests.map(({ verdict }) => verdict === "supported"))} testable cells and higher in ${increaseCount}`;
  }
  const change = countDecreases("change");
  if (!change) return "No SimLM cell has enough trials and distinct examples for a test.";
  const effect = countDecreases("effect");
  const control = effect
    ? `against shuffled feedback, ${effect}`
    : "none can be tested against shuffled feedback";
  return `From first answer to last, its error is significantly ${change}; ${control}.`;
}

/** Describes the run that has the most trials in its comparisons of SimLM with CoT. */
function describeRecordedRun(
  claims: readonly ModelClaim[],
  effects: readonly FeedbackEffect[],
): Headline[] {
  const tested = claims.filter(({ id, shows }) => id === "simlm-beats-cot" && shows !== "not run");
  const runs = [...group(tested, ({ run }) => run).values()];
  const countTrials = (tests: ModelClaim[]): number => sum(tests, ({ trials }) => trials);
  const tests = greatest(runs, countTrials);
  if (tests === undefined)
    return [
      {
        heading: "Measured",
        text: "Not run: no model has trials of both SimLM and CoT in experiment A or B.",
      },
    ];
  const { run, model, protocol } = tests[0];
  const countResults = (result: ModelClaim["shows"]): number =>
    tests.filter(({ shows }) => shows === result).length;
  const selection = runs.length > 1 ? `, the most of ${runs.length} runs` : "";
  const measured = {
    heading: "Measured",
    text:
      `For ${model} (${protocol} protocol, ${countTrials(tests)} trials${selection}), ` +
      `SimLM beats CoT in ${countResults("holds")} of ${tests.length} comparisons and loses ${countResults("fails")}, with ${countResults("inconclusive")} inconclusive.`,
  };
  if (!effects.some((row) => row.run === run && row.method === "simlm")) return [measured];
  return [measured, { heading: "Feedback", text: describeFeedback(run, effects) }];
}

/** The headlines of `claimsLedger`, `modelClaims` and `feedbackEffects`. A verdict that no claim has is omitted. */
export function summariseFindings(
  ledger: readonly Claim[],
  modelResults: readonly ModelClaim[],
  effects: readonly FeedbackEffect[] = [],
): Headline[] {
  const reruns = ledger.filter(({ kind }) => kind === "rerun");
  const departureCount = ledger.filter(
    ({ kind, verdict }) => kind === "code-check" && verdict === "contradicted",
  ).length;
  return [
    ...VERDICTS.flatMap((verdict) => {
      const claims = reruns.filter((claim) => claim.verdict === verdict);
      if (claims.length === 0) return [];
      const summaries = [...new Set(claims.map(summariseClaim))].join("; ");
      return {
        heading: `${VERDICT_HEADINGS[verdict]} (${claims.length} of ${reruns.length})`,
        text: `${summaries[0].toUpperCase()}${summaries.slice(1)}.`,
      };
    }),
    {
      heading: "Consistency",
      text: `The paper's tables support ${formatSupportedCount(ledger, "table-check")} statements about them. Its released code departs from its text in ${departureCount} settings.`,
    },
    { heading: "Without a language model", text: describeBaselines(ledger) },
    ...describeRecordedRun(modelResults, effects),
  ];
}
