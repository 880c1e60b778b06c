import { dropEmptyColumns, type ReadableRow } from "../../analysis/readable.js";
import { shareResult } from "../../core/shared-results.js";
import type { Run } from "../../log/reader.js";
import { publishedPoolRates, simulateRandomPoolBaselines } from "../pool-rates.js";
import type { Published } from "../published.js";
import { evaluateBaselineFindings } from "./baselines.js";
import { CLAIM_KINDS, type Claim } from "./claim.js";
import { evaluateReplicationClaim } from "./models.js";
import { evaluatePhysicsClaims } from "./physics.js";
import { type ClaimVerdict, VERDICTS } from "./rules.js";
import { evaluateSettingClaims } from "./settings.js";
import { evaluateThrowClaims } from "./table-1.js";
import { evaluatePoolClaims } from "./table-2.js";

export interface LedgerOptions {
  /** The trial count of each random solver on throws. Default 1,000. */
  trials?: number;
  /** The trial count of each random rate in pool. Default 100,000. */
  poolTrials?: number;
  /** Runs of the paper's own models decide the claim `table-1`. Other runs are ignored. */
  runs?: Run | Run[];
}

const PARTS: Claim["part"][] = ["results", "physics", "settings", "findings"];

/**
 * The paper's quantitative claims and our findings, each decided by one of `CLAIM_RULES`. A model
 * that the paper did not use cannot count for or against it: see `modelClaims`.
 */
export async function claimsLedger(
  published: Published,
  { trials = 1000, poolTrials = 100_000, runs = [] }: LedgerOptions = {},
): Promise<Claim[]> {
  const claims = [
    evaluateReplicationClaim(runs, published),
    ...evaluateThrowClaims(published.table1),
    ...shareResult(["physics claims", trials], () => evaluatePhysicsClaims(trials)),
    ...evaluateSettingClaims(),
    ...(await shareResult(["baseline findings", published.table1, trials], () =>
      evaluateBaselineFindings(published.table1, trials),
    )),
    ...evaluatePoolClaims(publishedPoolRates(published), simulateRandomPoolBaselines(poolTrials)),
  ];
  return PARTS.flatMap((part) => claims.filter((claim) => claim.part === part));
}

export type VerdictCounts = { kind: Claim["kind"]; about: string } & Record<ClaimVerdict, number>;

/** One row for each kind of claim, with the number of claims that have each verdict. */
export const countVerdicts = (claims: readonly Claim[]): VerdictCounts[] =>
  Object.entries(CLAIM_KINDS).map(([kind, about]) => {
    const counts = VERDICTS.map((verdict) => [
      verdict,
      claims.filter((claim) => claim.kind === kind && claim.verdict === verdict).length,
    ]);
    return { kind, about, ...Object.fromEntries(counts) };
  });

/** The ledger as rows for display. */
export const readableClaims = (claims: readonly Claim[]): ReadableRow[] =>
  dropEmptyColumns(
    claims.map((claim) => ({
      place: claim.place,
      claim: claim.claim,
      verdict: claim.verdict + (claim.detectable && ` (detectable: ${claim.detectable})`),
      published: claim.published,
      "ours (95% interval)": claim.ours + (claim.interval && ` (${claim.interval})`),
      source: claim.ours && claim.source,
      rule: claim.rule,
      note: claim.note,
    })),
  );
