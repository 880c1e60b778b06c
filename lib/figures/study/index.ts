import type { CellResult } from "../../analysis/results.js";
import type { Figure } from "../base/figure.js";
import {
  createStudyStyle,
  listErrorMeasures,
  listPanels,
  listSuccessMeasures,
  selectFinalRows,
} from "./layout.js";
import { buildModelFigures } from "./models.js";
import { buildUsageFigures, RESOURCES } from "./usage.js";

type FigureKind = "success" | "error" | keyof typeof RESOURCES;

/**
 * The figures of any runs, from `computeStudyCurves`. Each kind has as many figures as it needs for
 * each to fit a page, and none if nothing records its quantity.
 */
export function buildStudyFigures(curves: readonly CellResult[]): Record<FigureKind, Figure[]> {
  const finalRows = selectFinalRows(curves.filter(({ trials }) => trials > 0));
  const style = createStudyStyle(finalRows);
  return {
    success: buildModelFigures(listPanels(finalRows, listSuccessMeasures), style),
    error: buildModelFigures(listPanels(finalRows, listErrorMeasures), style),
    simulations: buildUsageFigures(curves, finalRows, RESOURCES.simulations, style),
    tokens: buildUsageFigures(curves, finalRows, RESOURCES.tokens, style),
    cost: buildUsageFigures(curves, finalRows, RESOURCES.cost, style),
  };
}
