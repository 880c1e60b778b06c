import { groups } from "d3-array";
import type { MarkerSymbol } from "plotly.js-dist";
import type { CellLabel } from "../../analysis/rows.js";
import { getOriginKey } from "../../analysis/select.js";
import { createModelLabels } from "../base/model-labels.js";
import { type Source, seriesColour } from "../base/style.js";

/** Open symbols mark a reference solver. They differ so that solvers are distinct in greyscale. */
const SOLVER_SYMBOLS = [
  "diamond-open",
  "triangle-down-open",
  "triangle-up-open",
  "star-open",
] as const;

/** The rows of one solver, or of one model with one method and example count. */
export interface PlayerRows<Row> {
  source: Source;
  label: string;
  colour: string;
  symbol?: MarkerSymbol;
  rows: Row[];
}

/** Groups `rows` by player, in order of appearance. The footnotes give what the labels omit. */
export function groupByPlayer<Row extends CellLabel>(
  rows: readonly Row[],
): { players: PlayerRows<Row>[]; footnotes: string[] } {
  const { getLabel, footnotes } = createModelLabels(rows);
  const getKey = (row: Row): string => `${getOriginKey(row)} ${row.method} ${row.examples}`;
  const players = groups(rows, getKey).map(([, playerRows], index) => {
    const [first] = playerRows;
    const { source, method, examples } = first;
    const parts = [
      source === "measured" && getLabel(first),
      method,
      examples && `${examples}-shot`,
    ];
    const label = parts.filter(Boolean).join(", ");
    const symbol =
      source === "reference" ? SOLVER_SYMBOLS[index % SOLVER_SYMBOLS.length] : undefined;
    return { source, label, colour: seriesColour(index), symbol, rows: playerRows };
  });
  return { players, footnotes };
}
