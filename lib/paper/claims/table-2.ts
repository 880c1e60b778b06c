import { sum } from "d3-array";
import { InputError } from "../../core/errors.js";
import { PROTOCOLS } from "../../experiment/protocols.js";
import { type Interval, wilson } from "../../stats/intervals.js";
import { PROTOCOL_NAMES, type ProtocolName } from "../../trial/rules.js";
import { FULL_SPEED_VARIANT, type PoolRate } from "../pool-rates.js";
import {
  type Claim,
  type ClaimDraft,
  createEvidence,
  evaluateCount,
  evaluateEstimate,
  formatAgreementCount,
  formatBounds,
  formatDecimal,
  formatPoints,
  formatRange,
  formatShare,
  markUntestable,
} from "./claim.js";
import { completeClaims } from "./links.js";
import {
  compareRates,
  decideByRates,
  getRate,
  LOW_SUCCESS_RATE,
  type RatePair,
  type SuccessCount,
} from "./rules.js";

const getInterval = ({ successes, trials }: SuccessCount): Interval => wilson(successes, trials);
const formatRate = (count: SuccessCount): string => formatShare(getRate(count));
const formatInteger = (count: number): string => count.toLocaleString("en");
const formatShots = (count: number | string): string => `${count} shot${count === 1 ? "" : "s"}`;

/** Counts the pairs that are significant in each direction. */
function formatSignificance(pairs: RatePair[]): string {
  const verdicts = compareRates(pairs).map(({ verdict }) => verdict);
  const higherCount = formatAgreementCount(verdicts.map((verdict) => verdict === "supported"));
  const lowerCount = verdicts.filter((verdict) => verdict === "contradicted").length;
  return `${higherCount} cells are significantly higher, and ${lowerCount} significantly lower`;
}

/** The claims that Table 2 alone decides. `cells` are its rows for models. */
function evaluatePublishedRates(cells: PoolRate[], random: PoolRate): ClaimDraft[] {
  const methodPairs = cells.flatMap((higher) =>
    cells
      .filter(({ model, method }) => model === higher.model && method === "cot")
      .filter(() => higher.method === "simlm")
      .map((lower) => ({ higher, lower })),
  );
  const methodTests = compareRates(methodPairs);
  const gaps = methodTests.map(({ effect }) => effect ?? 0);
  const pValues = methodTests.map(({ p }) => p ?? 1);
  const pRange = `p from ${formatRange(pValues, formatDecimal)} before correction`;
  const randomPairs = cells.map((higher) => ({ higher, lower: random }));
  const rateRange = formatRange(cells.map(getRate), formatShare);
  return [
    {
      id: "table-2",
      place: "Table 2, §7",
      claim: "The models pot the ball at these rates, over about 1,000 trials each.",
      published: rateRange,
      ...markUntestable(),
      note: "The trials are not published, and the prompts drew on a store of boards that was not released.",
    },
    {
      id: "pool-is-hard",
      place: "§7, §8",
      claim: "Very few pool trials succeed, at any size of model, so feedback gains little.",
      ...evaluateCount(
        "every",
        cells.map(({ successRateHigh }) => (successRateHigh ?? 1) < LOW_SUCCESS_RATE),
        "cells",
      ),
      note: `“Very few” is read as a whole 95% interval under ${formatShare(LOW_SUCCESS_RATE)}.`,
    },
    {
      id: "pool-simlm-beats-cot",
      place: "§7",
      claim: "Feedback does raise the rate in pool, if only marginally.",
      published: `rises of ${formatRange(gaps, formatPoints)}`,
      ...createEvidence(decideByRates(methodPairs), pRange, formatPoints),
      note: `The printed rate rises for ${formatAgreementCount(gaps.map((gap) => gap > 0))} models. Section 7 claims no significance.`,
    },
    {
      id: "pool-beats-random",
      place: "§7",
      claim: "The models do better than random shots.",
      published: `${rateRange}, against ${formatRate(random)}`,
      ...createEvidence(decideByRates(randomPairs), formatSignificance(randomPairs), formatPoints),
      note: `The paper gives no count for its random rate, so we assume ${formatInteger(random.trials)} trials.`,
    },
    {
      id: "pool-flawed-logic",
      place: "§7",
      claim: "The successful pool trials often reason badly.",
      ...markUntestable(),
      note: "No count or criterion is given.",
    },
    {
      id: "pool-gaps-insignificant",
      kind: "finding",
      part: "findings",
      place: "Table 2",
      claim: "No model's gap between CoT and SimLM in pool is significant.",
      ...evaluateCount(
        "every",
        methodTests.map(({ verdict }) => verdict === "inconclusive"),
        `models, with ${pRange}`,
      ),
      note: "This does not show that there is no gap.",
    },
  ];
}

function findRate(
  rates: PoolRate[],
  protocol: ProtocolName,
  shots: number,
  variant = "",
): PoolRate {
  const rate = rates.find(
    (row) => row.protocol === protocol && row.allowed === shots && row.variant === variant,
  );
  if (rate !== undefined) return rate;
  throw new InputError(
    `randomRates has no row with protocol=${protocol}, allowed=${shots} and variant="${variant}". Pass the result of simulateRandomPoolBaselines().`,
  );
}

/** Table 2's "Random" row against the simulated rate, under each protocol. */
const evaluateRandomRow = (published: PoolRate, randomRates: PoolRate[]): ClaimDraft[] =>
  PROTOCOL_NAMES.map((protocol) => {
    const rate = findRate(randomRates, protocol, PROTOCOLS[protocol].pool.randomShots);
    const range = { min: published.successRateLow ?? 0, max: published.successRateHigh ?? 1 };
    return {
      id: `pool-random-${protocol}`,
      place: "Table 2",
      claim: `Random play pots the ball at the printed rate, under the ${protocol} protocol.`,
      published: `${formatRate(published)} (${formatBounds(getInterval(published), formatShare)})`,
      ...evaluateEstimate(getInterval(rate), range, formatShare, formatPoints),
      note: `${formatInteger(rate.trials)} trials, each allowed ${formatShots(rate.allowed)}.`,
    };
  });

/** Each cell against random play with as many shots as the protocol allows that cell's method. */
const evaluateEqualShots = (cells: PoolRate[], randomRates: PoolRate[]): ClaimDraft[] =>
  PROTOCOL_NAMES.map((protocol) => {
    const { answers, baselineAnswers } = PROTOCOLS[protocol].pool;
    const cot = findRate(randomRates, protocol, baselineAnswers);
    const simlm = findRate(randomRates, protocol, answers);
    const pairs = cells.map((higher) => ({ higher, lower: higher.method === "cot" ? cot : simlm }));
    const isBelow = pairs.map(({ higher, lower }) => getRate(higher) < (lower.successRateLow ?? 0));
    const ours = `random play is above ${formatAgreementCount(isBelow)} printed rates; ${formatSignificance(pairs)}`;
    return {
      id: `pool-equal-shots-${protocol}`,
      place: "Table 2",
      claim: `At equal numbers of shots under the ${protocol} protocol, every printed rate is above random play's.`,
      published: formatRange(cells.map(getRate), formatShare),
      ...createEvidence(decideByRates(pairs), ours, formatPoints),
      note: `Random play pots ${formatRate(cot)} with CoT's ${formatShots(baselineAnswers)}, and ${formatRate(simlm)} with SimLM's ${formatShots(answers)}. It counts as above a printed rate if its whole interval is.`,
    };
  });

/** Table 2's cells as one sample, against the `released` baseline at each range of V. */
function evaluatePooledCells(cells: PoolRate[], randomRates: PoolRate[]): ClaimDraft[] {
  const { answers, randomSpeed } = PROTOCOLS.released.pool;
  const fullSpeed = PROTOCOLS.paper.pool.randomSpeed;
  const released = findRate(randomRates, "released", answers);
  const fullRange = findRate(randomRates, "released", answers, FULL_SPEED_VARIANT);
  const pooled = {
    successes: sum(cells, ({ successes }) => successes),
    trials: sum(cells, ({ trials }) => trials),
  };
  const baselines = [
    { id: "pool-pooled-released", lower: released, speed: `its V of up to ${randomSpeed} m/s` },
    {
      id: "pool-pooled-full-speed",
      lower: fullRange,
      speed: `the models' V of up to ${fullSpeed} m/s`,
    },
  ];
  return [
    ...baselines.map(({ id, lower, speed }) => {
      const pairs = [{ higher: pooled, lower }];
      const p = compareRates(pairs)[0].p ?? 1;
      return {
        id,
        place: "Table 2",
        claim: `Pooled, the models beat the released random baseline with ${speed}.`,
        published: `${formatRate(pooled)}, ${pooled.successes} of ${formatInteger(pooled.trials)}`,
        ...createEvidence(decideByRates(pairs), formatRate(lower), formatPoints),
        interval: formatBounds(getInterval(lower), formatShare),
        note: `p = ${p < 0.001 ? p.toExponential(0) : p.toPrecision(2)}. Both sides have ${formatShots(answers)}. The published count is inferred from the printed rates.`,
      };
    }),
    {
      id: "pool-random-gentle",
      place: "Table 2",
      claim: "The released random baseline would do better with the models' range of V.",
      ...createEvidence(
        decideByRates([{ higher: fullRange, lower: released }]),
        formatRate(fullRange),
        formatPoints,
      ),
      interval: formatBounds(getInterval(fullRange), formatShare),
      note: `With V up to ${fullSpeed} m/s. With its own ${randomSpeed} m/s, the rate is ${formatRate(released)}.`,
    },
  ];
}

/**
 * The claims of section 7, and our findings about it.
 * @param publishedRates From `publishedPoolRates`.
 * @param randomRates From `simulateRandomPoolBaselines`.
 */
export function evaluatePoolClaims(publishedRates: PoolRate[], randomRates: PoolRate[]): Claim[] {
  const cells = publishedRates.filter(({ method }) => method !== "random");
  const [random] = publishedRates.filter(({ method }) => method === "random");
  return [
    ...completeClaims(evaluatePublishedRates(cells, random), {
      kind: "table-check",
      part: "results",
      source: "published",
    }),
    ...completeClaims(evaluateRandomRow(random, randomRates), {
      kind: "rerun",
      part: "results",
      source: "reference",
    }),
    ...completeClaims(
      [...evaluateEqualShots(cells, randomRates), ...evaluatePooledCells(cells, randomRates)],
      { kind: "finding", part: "findings", source: "reference" },
    ),
  ];
}
