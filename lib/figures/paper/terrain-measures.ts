import { InputError } from "../../core/errors.js";
import type { TerrainMeasure } from "../../paper/terrain-difficulty.js";
import { buildChart, formatPanelTitle, type Plot } from "../base/chart.js";
import type { Figure } from "../base/figure.js";
import { createMark, type Mark, type Series } from "../base/series.js";
import { axis, plainText, seriesColour } from "../base/style.js";

const SYMBOLS = ["diamond-open", "diamond-tall", "diamond-wide"] as const;

/** The paper's d, for its ten terrains and for a blend. Other terrains have none. */
function parseBlendFactor(terrain: string): number | undefined {
  const [, kind, value] = /^(difficulty|blend)-(.+)$/.exec(terrain) ?? [];
  if (kind === undefined) return undefined;
  return kind === "blend" ? Number(value) : (Number(value) - 1) / 9;
}

function scaleMark({ x, value, low, high }: Mark, scale: number): Mark {
  const scaleValue = (number: number | null): number | null => number && number * scale;
  return { x, value: scaleValue(value), low: scaleValue(low), high: scaleValue(high) };
}

/** Measured difficulty against the paper's d, for each engine. Terrains with no d are at negative x. */
export function terrainMeasuresFigure(measures: readonly TerrainMeasure[]): Figure {
  const [nudges, engines, terrains] = (["nudge", "engine", "terrain"] as const).map((key) => [
    ...new Set(measures.map((measure) => String(measure[key]))),
  ]);
  if (nudges.length !== 1)
    throw new InputError(
      `terrainMeasuresFigure requires at least one measure, all with the same nudge, but got ${nudges.length} distinct values of nudge.`,
    );
  const unblendedTerrains = terrains.filter((terrain) => parseBlendFactor(terrain) === undefined);
  const getX = (terrain: string): number =>
    parseBlendFactor(terrain) ??
    -0.25 * (unblendedTerrains.length - unblendedTerrains.indexOf(terrain));
  const ticks = [0, 0.5, 1];
  const x = axis("The paper's difficulty d", undefined, {
    tickvals: [...unblendedTerrains.map(getX), ...ticks],
    ticktext: [...unblendedTerrains.map(plainText), ...ticks.map(String)],
  });
  const createPlot = (name: "success" | "shift" | "survival", title: string, y: string): Plot => ({
    title: formatPanelTitle(title),
    x,
    y: axis(y, name === "shift" ? "m" : "%", { rangemode: "tozero" }),
    series: engines.flatMap((engine, index) =>
      (["lines", "points"] as const).map(
        (shape): Series => ({
          source: "reference",
          label: `${engine} engine`,
          colour: seriesColour(index),
          shape,
          symbol: SYMBOLS[index % SYMBOLS.length],
          dodge: 0.02 * (index - (engines.length - 1) / 2),
          marks: measures
            .filter((measure) => measure.engine === engine)
            .filter(({ terrain }) => unblendedTerrains.includes(terrain) === (shape === "points"))
            .map((measure) =>
              scaleMark(
                createMark(getX(measure.terrain), measure, name),
                name === "shift" ? 1 : 100,
              ),
            )
            .sort((a, b) => a.x - b.x),
        }),
      ),
    ),
  });
  const nudgeLabel = `${Number((100 * Number(nudges[0])).toPrecision(3))}% faster`;
  const plots = [
    createPlot("success", "A blind throw", "Throws that succeed"),
    createPlot("shift", `The same throw, ${nudgeLabel}`, "Median shift of the landing"),
    createPlot("survival", `A success, ${nudgeLabel}`, "Successes that survive"),
  ];
  return {
    ...buildChart(plots, {
      title: "Three measures of a terrain's difficulty",
      subtitle: "Uniformly random throws, with 95% intervals",
      columns: 3,
      panelHeight: 180,
    }),
    alt: `Against the paper's difficulty d: the share of random throws that succeed, how far a landing moves when the throw is ${nudgeLabel}, and the share of successes that survive that.`,
    rows: measures.map((measure) => ({ d: parseBlendFactor(measure.terrain), ...measure })),
  };
}
