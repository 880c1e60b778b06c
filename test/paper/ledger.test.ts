import { join } from "node:path";
import { expect, test } from "vitest";
import {
  claimsLedger,
  countVerdicts,
  evaluatePoolClaims,
  InputError,
  loadPublished,
  publishedPoolRates,
  simulateRandomPoolBaselines,
  wilson,
} from "../../lib/index.js";
import { evaluateThrowClaims } from "../../lib/paper/claims/table-1.js";
import { ROOT } from "../support/cli.js";
import { readJson } from "../support/notebook.js";

const published = loadPublished();
const indexById = (claims) => Object.fromEntries(claims.map((claim) => [claim.id, claim]));
const createTable = (getError) =>
  published.table1.map((cell) => ({ ...cell, meanError: getError(cell) }));
const ledger = await claimsLedger(published, { trials: 200, poolTrials: 500 });
const claims = indexById(ledger);

test("a table constructed from the claims supports them, and its reflection contradicts them", () => {
  const rank = ["PaLM-2", "GPT-3.5-turbo", "Llama-2-70b-chat", "Llama-2-13b-chat"];
  const getIdealError = ({ model, task, method, examples }) =>
    30 +
    (rank.includes(model) ? rank.indexOf(model) : 4) +
    { flat: { cot: 0, simlm: -1 }, sine: { cot: 20, simlm: 15 } }[task][method] +
    (task === "sine" && method === "cot" ? examples : -examples);
  const [ideal, reflected] = [getIdealError, (cell) => 100 - getIdealError(cell)].map((error) =>
    evaluateThrowClaims(createTable(error)).filter(({ rule }) => rule !== "none"),
  );
  expect(ideal.filter(({ verdict }) => verdict !== "supported")).toEqual([]);
  // These two are about magnitudes, which a reflection preserves.
  expect(reflected.filter(({ verdict }) => verdict !== "contradicted").map(({ id }) => id)).toEqual(
    ["methods-alike-flat", "models-miss"],
  );
});

test("the pool verdicts follow Table 2", () => {
  const randomRates = simulateRandomPoolBaselines(2000);
  function getVerdicts(rates) {
    const table2 = published.table2.map((row) => ({ ...row, successRate: rates[row.method] }));
    const poolClaims = evaluatePoolClaims(
      publishedPoolRates({ ...published, table2 }),
      randomRates,
    );
    return Object.fromEntries(poolClaims.map(({ id, verdict }) => [id, verdict]));
  }
  expect(getVerdicts({ random: 0.004, cot: 0.1, simlm: 0.2 })).toMatchObject({
    "pool-is-hard": "contradicted",
    "pool-simlm-beats-cot": "supported",
    "pool-beats-random": "supported",
    "pool-gaps-insignificant": "contradicted",
    "pool-equal-shots-paper": "supported",
    "pool-pooled-full-speed": "supported",
  });
  expect(getVerdicts({ random: 0.2, cot: 0.03, simlm: 0 })).toMatchObject({
    "pool-is-hard": "supported",
    "pool-simlm-beats-cot": "contradicted",
    "pool-beats-random": "contradicted",
    "pool-random-paper": "contradicted",
    "pool-equal-shots-paper": "contradicted",
  });
  expect(() => evaluatePoolClaims(publishedPoolRates(published), [])).toThrow(InputError);
});

test("each pool cell is compared with random play at its own method's number of shots", () => {
  // 0.3% for each shot under `paper`, and 0.1% under `released`.
  const randomRates = simulateRandomPoolBaselines(1).map((rate) => {
    const successes = rate.allowed * (rate.protocol === "paper" ? 3000 : 1000);
    return { ...rate, successes, trials: 1e6, successRateLow: wilson(successes, 1e6).low };
  });
  const poolClaims = indexById(evaluatePoolClaims(publishedPoolRates(published), randomRates));
  // 1.2% is above SimLM's 1.1%, 0.9% and 0.8%. It would also be above three of CoT's rates.
  expect(poolClaims["pool-equal-shots-paper"].ours).toContain("above 3 of 8");
  expect(poolClaims["pool-equal-shots-released"].ours).toContain("above 0 of 8");
  expect(poolClaims["pool-pooled-released"]).toMatchObject({
    published: "1.00%, 80 of 8,000",
    ours: "0.40%",
    verdict: "supported",
  });
});

test("the ledger has the values that follow from closed forms, and no missing ones", () => {
  expect(claims["simlm-sometimes-worse"].ours).toMatch(/^4 of 30/);
  expect(claims["all-significant"].ours).toMatch(/0\.35 m .* 3\.99 m/);
  expect(claims.restitution.ours).toBe((0.9 ** 2).toFixed(2));
  expect(JSON.stringify(ledger)).not.toMatch(/NaN|undefined|Infinity|null/);
  for (const { verdict, detectable } of ledger)
    expect(detectable !== "").toBe(verdict === "inconclusive");
});

test("arithmetic on the paper's tables is never counted as a re-run", () => {
  const decidedReruns = ledger.filter(({ kind, rule }) => kind === "rerun" && rule !== "none");
  expect(new Set(decidedReruns.map(({ source }) => source))).toEqual(new Set(["reference"]));
  expect(claims["simlm-beats-cot"].kind).toBe("table-check");
  const counts = countVerdicts(ledger).flatMap(({ kind, about, ...row }) => Object.values(row));
  expect(counts.reduce((sum, count) => sum + count)).toBe(ledger.length);
});

test("ids are unique, and each link's notebook has its figure or section", () => {
  expect(Object.keys(claims)).toHaveLength(ledger.length);
  for (const { id, notebook, figure, section } of ledger) {
    expect(id).toMatch(/^[a-z][a-z0-9-]*$/);
    const { cells } = readJson(join(ROOT, "notebooks", `${notebook}.ipynb`));
    const source = cells.map((cell) => cell.source.join("")).join("\n");
    if (figure) expect(source, id).toContain(`"${figure}")`);
    if (section) expect(source, id).toContain(`# ${section}\n`);
  }
});
