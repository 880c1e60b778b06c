import { formatMetres } from "../../core/format.js";
import { PROTOCOLS } from "../../experiment/protocols.js";
import { Z } from "../../stats/intervals.js";
import type { Published } from "../published.js";
import type { PublishedCell } from "../table-1.js";
import {
  type Claim,
  type ClaimDraft,
  evaluateCount,
  formatAgreementCount,
  formatRange,
  markUntestable,
} from "./claim.js";
import { completeClaims } from "./links.js";
import { PUBLISHED_TRIALS } from "./rules.js";

type PublishedTable1 = Published["table1"];

const FIGURE_4_MODELS = ["PaLM-2", "GPT-3.5-turbo"];
const LLAMA_MODELS_BY_SIZE = ["Llama-2-7b-chat", "Llama-2-13b-chat", "Llama-2-70b-chat"];

const selectCells = (table: PublishedTable1, filter: Partial<PublishedCell>): PublishedTable1 =>
  table.filter((cell) =>
    Object.entries(filter).every(([key, value]) => Reflect.get(cell, key) === value),
  );

/** The mean error (m) of `cell` minus that of the cell whose key differs by `change`. */
function getErrorGap(
  table: PublishedTable1,
  cell: PublishedCell,
  change: Partial<PublishedCell>,
): number {
  const { meanError, ...key } = cell;
  return meanError - selectCells(table, { ...key, ...change })[0].meanError;
}

/** Each SimLM cell, with `gap`: its mean error minus CoT's (m). */
export const computeMethodGaps = (table: PublishedTable1): (PublishedCell & { gap: number })[] =>
  selectCells(table, { method: "simlm" }).map((cell) => ({
    ...cell,
    gap: getErrorGap(table, cell, { method: "cot" }),
  }));

/** The smallest gap between the methods, and the standard deviation at which it has p = 0.05. */
export function findSmallestGap(
  table: PublishedTable1,
): PublishedCell & { gap: number; deviation: number } {
  const [cell] = computeMethodGaps(table).sort((a, b) => Math.abs(a.gap) - Math.abs(b.gap));
  const gap = Math.abs(cell.gap);
  return { ...cell, gap, deviation: gap / (Z * Math.sqrt(2 / PUBLISHED_TRIALS)) };
}

function evaluateExampleClaims(table: PublishedTable1): ClaimDraft[] {
  const listDecreases = (filter: Partial<PublishedCell>): boolean[] =>
    selectCells(table, filter)
      .filter(({ examples }) => examples > 0)
      .map((cell) => getErrorGap(table, cell, { examples: cell.examples - 1 }) < 0);
  const getChangeFromZeroShot = (cell: PublishedCell): number =>
    getErrorGap(table, cell, { examples: 0 });
  const sineCells = selectCells(table, { task: "sine", method: "cot", examples: 2 });
  const listIncreases = (cells: PublishedTable1): boolean[] =>
    cells.map((cell) => getChangeFromZeroShot(cell) > 0);
  const gainsLess = sineCells.map(
    (cell) =>
      getChangeFromZeroShot(cell) >
      getChangeFromZeroShot(
        selectCells(table, { model: cell.model, task: "flat", method: "cot", examples: 2 })[0],
      ),
  );
  return [
    {
      id: "examples-help-flat",
      place: "§1",
      claim: "On flat ground, examples consistently lower the error.",
      ...evaluateCount("every", listDecreases({ task: "flat" }), "added examples"),
    },
    {
      id: "examples-help-less",
      place: "§1, §6.4",
      claim: "CoT gains less from examples on the sine than on flat ground.",
      ...evaluateCount("most", gainsLess, "models"),
      note: "Two examples against none.",
    },
    {
      id: "examples-hurt-sine",
      place: "Figure 1",
      claim: "On the sine, more examples make CoT worse.",
      published: `changes of ${formatRange(sineCells.map(getChangeFromZeroShot), formatMetres)}`,
      ...evaluateCount("most", listIncreases(sineCells), "models"),
      note: "Two examples against none. The caption names no model, so all are counted.",
    },
    {
      id: "examples-hurt-figure-4",
      place: "§6.2",
      claim: "On the sine, more examples make CoT worse for PaLM-2 and GPT-3.5.",
      ...evaluateCount(
        "every",
        listIncreases(sineCells.filter(({ model }) => FIGURE_4_MODELS.includes(model))),
        "models",
      ),
      note: "Two examples against none.",
    },
    {
      id: "examples-help-simlm",
      place: "§6.2",
      claim: "On the sine, examples do lower SimLM's error.",
      ...evaluateCount("most", listDecreases({ task: "sine", method: "simlm" }), "added examples"),
    },
  ];
}

function evaluateMethodClaims(table: PublishedTable1): ClaimDraft[] {
  const gaps = computeMethodGaps(table);
  const listFigure4Gaps = (task: string): number[] =>
    gaps
      .filter((cell) => cell.task === task && FIGURE_4_MODELS.includes(cell.model))
      .map(({ gap }) => gap);
  const flat = listFigure4Gaps("flat");
  const sine = listFigure4Gaps("sine");
  const listNegatives = (values: number[]): boolean[] => values.map((gap) => gap < 0);
  const { gap, deviation } = findSmallestGap(table);
  return [
    {
      id: "simlm-beats-cot",
      place: "§1, §6.2, §8",
      claim: "In two dimensions, SimLM has a lower error than CoT.",
      ...evaluateCount("most", listNegatives(gaps.map((cell) => cell.gap)), "pairs of cells"),
      note: "SimLM also has more answers than CoT, so the table cannot say that feedback is the cause.",
    },
    {
      id: "simlm-helps-sine",
      place: "§6.2, Figure 4",
      claim: "On the sine, SimLM lowers the error of PaLM-2 and GPT-3.5.",
      published: `changes of ${formatRange(sine, formatMetres)}`,
      ...evaluateCount("most", listNegatives(sine), "pairs of cells"),
    },
    {
      id: "methods-alike-flat",
      place: "§6.2",
      claim: "For PaLM-2 and GPT-3.5, the methods differ little on flat ground.",
      published: `changes of ${formatRange(flat, formatMetres)}`,
      ...evaluateCount(
        "most",
        flat.map((change, index) => Math.abs(change) < Math.abs(sine[index])),
        "pairs of cells",
      ),
      note: "“Little” is read as less than on the sine, which is the contrast that the text draws.",
    },
    {
      id: "all-significant",
      place: "§5",
      claim: "Every difference between CoT and SimLM is significant in a t-test.",
      published: "p < 0.05",
      ...markUntestable(
        `the gap of ${formatMetres(gap)} needs a deviation under ${formatMetres(deviation)}`,
      ),
      note: "No standard deviation is printed. A model that nearly always gave one answer could have so small a one.",
    },
  ];
}

function evaluateModelClaims(table: PublishedTable1): ClaimDraft[] {
  const errors = table.map(({ meanError }) => meanError);
  const models = [...new Set(table.map(({ model }) => model))];
  const listPalmMinima = (filter: Partial<PublishedCell>): boolean[] =>
    selectCells(table, { model: "PaLM-2", ...filter }).map((cell) =>
      models.every((model) => getErrorGap(table, cell, { model }) <= 0),
    );
  const computeMeansBySize = (filter: Partial<PublishedCell>): number[] =>
    LLAMA_MODELS_BY_SIZE.map((model) => selectCells(table, { model, ...filter })).map(
      (cells) => cells.reduce((sum, { meanError }) => sum + meanError, 0) / cells.length,
    );
  const meansBySize = computeMeansBySize({});
  const llamaCells = selectCells(table, { task: "flat" }).filter(({ model }) =>
    LLAMA_MODELS_BY_SIZE.includes(model),
  );
  return [
    {
      id: "models-miss",
      place: "Figure 1, §1, §8",
      claim: "No model throws well: its mean error is beyond the tolerance.",
      published: formatRange(errors, formatMetres),
      ...evaluateCount(
        "every",
        errors.map((error) => error > PROTOCOLS.paper.throw.tolerance),
        "cells",
      ),
      note: "A mean does not say how often a model succeeds, and the paper prints no such rate.",
    },
    {
      id: "palm-best",
      place: "§6.3",
      claim: "PaLM-2 is the best of the models.",
      ...evaluateCount("most", listPalmMinima({ task: "sine" }), "columns on the sine"),
      note: `The section is about uneven ground. On flat ground it leads in ${formatAgreementCount(listPalmMinima({ task: "flat" }))}.`,
    },
    {
      id: "larger-is-better",
      place: "§6.4",
      claim: "Llama-2's average error falls from 7B to 13B to 70B.",
      published: meansBySize.map((mean) => formatMetres(mean)).join(", "),
      ...evaluateCount(
        "every",
        [meansBySize[1] < meansBySize[0], meansBySize[2] < meansBySize[1]],
        "steps in size",
      ),
      note: `Averaged over all of a model's cells. On the sine alone: ${computeMeansBySize({
        task: "sine",
      })
        .map((mean) => formatMetres(mean))
        .join(", ")}.`,
    },
    {
      id: "flat-is-easier",
      place: "§6.4",
      claim: "Llama-2 does better on flat ground than on the sine.",
      ...evaluateCount(
        "most",
        llamaCells.map((cell) => getErrorGap(table, cell, { task: "sine" }) < 0),
        "pairs of cells",
      ),
    },
  ];
}

const FIGURE_3_CLAIMS = {
  "ratio-below-1": "On every group of rough terrains, the error is lower with SimLM than with CoT.",
  "ratio-falls-with-difficulty": "SimLM's error over CoT's falls as difficulty rises.",
  "ratio-falls-with-examples":
    "On rough terrains, SimLM's error over CoT's falls as examples are added.",
};

/** The claims about experiments A, B and C, decided by the means that the paper prints. */
export const evaluateThrowClaims = (table: PublishedTable1): Claim[] =>
  completeClaims(
    [
      ...evaluateMethodClaims(table),
      ...evaluateExampleClaims(table),
      ...evaluateModelClaims(table),
      ...Object.entries(FIGURE_3_CLAIMS).map(([id, claim]) => ({
        id,
        place: "Figure 3, §6.3, §8",
        claim,
        ...markUntestable(),
        note: "Shown for PaLM-2 only. The values are plotted but not printed.",
      })),
    ],
    { kind: "table-check", part: "results", source: "published" },
  );
