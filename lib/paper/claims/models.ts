import {
  dropEmptyColumns,
  formatModelLabel,
  formatPValue,
  type ReadableRow,
} from "../../analysis/readable.js";
import { getCellKey } from "../../experiment/manifest.js";
import type { Run } from "../../log/reader.js";
import type { Published } from "../published.js";
import { type Claim, createEvidence, type Evidence, markUntestable } from "./claim.js";
import { completeClaims } from "./links.js";
import { MODEL_CLAIM_IDS, testRun } from "./model-tests.js";
import { findPaperModel } from "./paper-models.js";
import { type ClaimVerdict, combineVerdicts, decideVerdicts } from "./rules.js";
import { EQUIVALENCE_MARGIN } from "./trial-tests.js";

/** One test of a claim on one run. Its result applies to that run's model only. */
export interface ModelClaim extends Pick<Evidence, "ours" | "interval" | "detectable"> {
  /** The id of the claim in the ledger. */
  id: string;
  source: "measured";
  run: string;
  model: string;
  protocol: string;
  variant: string;
  /** The statement that is tested. */
  test: string;
  /** The cells that hold the trials, each as `task/method/examples`, separated by spaces. */
  cells: string;
  /** The number of finished trials in the test. */
  trials: number;
  /** The two-sided p-value. */
  p: number | null;
  /** `p` after Holm's correction over this run's tests of this claim. */
  holmP: number | null;
  shows: (typeof MODEL_RESULTS)[ClaimVerdict];
}

const MODEL_RESULTS = {
  supported: "holds",
  contradicted: "fails",
  inconclusive: "inconclusive",
  "not testable": "not run",
} as const;

const NOT_RUN = {
  variant: "",
  test: "",
  cells: "",
  trials: 0,
  ours: "",
  interval: "",
  detectable: "",
  p: null,
  holmP: null,
  shows: "not run",
} as const;

const joinDistinct = (values: string[], separator: string): string =>
  [...new Set(values)].filter(Boolean).join(separator);

/**
 * Tests the paper's claims on each run's model. Each claim in each run is one Holm family, so no
 * result depends on which other runs are given. A claim with no trials gets one row, `not run`.
 * @param published If given, a run of one of the paper's models is also tested against Table 1.
 */
export function modelClaims(runs: Run | Run[], published?: Published): ModelClaim[] {
  return [runs].flat().flatMap((run) => {
    const { model, protocol } = run.manifest;
    if (model === undefined) return [];
    const label = {
      source: "measured",
      run: run.name,
      model: formatModelLabel({ model: model.name, constrained: model.constrained }),
      protocol,
    } as const;
    const tests = testRun(run, published?.table1 ?? []);
    const hasPublishedRow = published !== undefined && findPaperModel(model.name) !== undefined;
    const ids = hasPublishedRow ? ["table-1", ...MODEL_CLAIM_IDS] : [...MODEL_CLAIM_IDS];
    return ids.flatMap((id): ModelClaim[] => {
      const family = decideVerdicts(tests.filter((test) => test.id === id));
      if (family.length === 0) return [{ id, ...label, ...NOT_RUN }];
      return family.map(({ statement, samples, ours, interval, detectable, p, holmP, verdict }) => {
        const rows = samples.flat();
        const variants = rows.map(({ variant }) => variant);
        return {
          id,
          ...label,
          variant: joinDistinct(variants, "; "),
          test: statement,
          cells: joinDistinct(rows.map(getCellKey), " "),
          trials: rows.length,
          ours,
          interval,
          detectable: verdict === "inconclusive" ? detectable : "",
          p,
          holmP,
          shows: MODEL_RESULTS[verdict],
        };
      });
    });
  });
}

/** The rows of `modelClaims` that have trials, for display. */
export const formatModelClaims = (claims: readonly ModelClaim[]): ReadableRow[] =>
  dropEmptyColumns(
    claims
      .filter(({ shows }) => shows !== "not run")
      .map((claim) => ({
        run: claim.run,
        source: claim.source,
        model: claim.model,
        protocol: claim.protocol,
        variant: claim.variant,
        test: claim.test,
        trials: claim.trials,
        "ours (95% interval)": claim.ours + (claim.interval && ` (${claim.interval})`),
        p: formatPValue(claim.p),
        "p, Holm": formatPValue(claim.holmP),
        "for this model": claim.shows + (claim.detectable && ` (detectable: ${claim.detectable})`),
      })),
  );

/** The claim `table-1`, decided by the `released` runs of the paper's own models. */
export function evaluateReplicationClaim(runs: Run | Run[], published: Published): Claim {
  const eligibleRuns = [runs]
    .flat()
    .filter(({ manifest }) => manifest.protocol === "released")
    .filter(({ manifest }) => findPaperModel(manifest.model?.name ?? ""));
  const tests = modelClaims(eligibleRuns, published).filter(
    ({ id, shows }) => id === "table-1" && shows !== "not run",
  );
  const verdicts = tests.map(({ shows }) =>
    shows === "holds" ? "supported" : shows === "fails" ? "contradicted" : "inconclusive",
  );
  const countVerdicts = (verdict: ClaimVerdict): number =>
    verdicts.filter((other) => other === verdict).length;
  const ours = `of ${tests.length} cells run, ${countVerdicts("supported")} within ${100 * EQUIVALENCE_MARGIN}% and ${countVerdicts("contradicted")} outside`;
  const runNames = joinDistinct(
    tests.map(({ run }) => run),
    ", ",
  );
  const result =
    tests.length === 0
      ? {
          ...markUntestable(),
          note: "The trials are not published, and no run has one of the paper's models in a cell of Table 1 under the released protocol.",
        }
      : {
          ...createEvidence({ rule: "test", verdict: combineVerdicts(verdicts) }, ours),
          source: "measured" as const,
          note: `The verdict covers only the cells in ${runNames}. The prompts are ours, and the model is identified by its name.`,
        };
  const draft = {
    id: "table-1",
    place: "Table 1, §5",
    claim: "The models have these mean errors, over about 1,000 trials each.",
    published: `${published.table1.length} means`,
    ...result,
  };
  return completeClaims([draft], { kind: "rerun", part: "results", source: "published" })[0];
}
