import type { Annotation, Data } from "plotly.js-dist";
import { formatInterval } from "../../analysis/readable.js";
import type { Origin } from "../../analysis/select.js";
import type { PoolRate } from "../../paper/pool-rates.js";
import type { Figure } from "../base/figure.js";
import { abbreviateName, createModelLabels } from "../base/model-labels.js";
import { axis, COLOURS, plainText, type Source, sourced } from "../base/style.js";
import {
  buildTextBlock,
  CHARACTER_WIDTH,
  COLUMN_WIDTHS,
  LINE_HEIGHT,
  SMALL_FONT_SIZE,
  wrapText,
} from "../base/text.js";

const SOURCE_STYLES: Record<Source, { label: string; colour: string }> = {
  published: { label: "Table 2", colour: COLOURS.orange },
  reference: { label: "No language model", colour: COLOURS.green },
  measured: { label: "Recorded trials", colour: COLOURS.blue },
};
/** The left end of the logarithmic axis, in per cent. A lower rate is drawn there, as an arrow. */
const MIN_PERCENT = 0.05;
const TICKS = [0.1, 0.3, 1, 3, 10, 30, 100];
/** In pixels. */
const ROW_HEIGHT = 18;
const MARGIN = { l: 14, r: 222, t: 85, b: 52 };
const MAX_LABEL_WIDTH = 260;
const FOOTNOTE_INSET = 10;

const toAxisValue = (rate: number | null): number => Math.max(MIN_PERCENT, 100 * (rate ?? 0));

/** Builds a short label for each of `rates`, and the footnotes that hold what the labels omit. */
function buildLabels(rates: PoolRate[]): { labels: string[]; footnotes: string[] } {
  const defaults = {
    run: "",
    protocol: "paper",
    variant: "",
    modelLabel: "",
    promptLabel: "",
  } as const;
  const origins = rates.map((rate) => ({ ...defaults, ...rate }) as Origin);
  const { getLabel, footnotes } = createModelLabels(origins);
  const labels = rates.map(({ source, model, method, examples, protocol, variant }, index) => {
    const isMeasured = source === "measured";
    const parts = [
      isMeasured ? getLabel(origins[index]) : model !== "none" && abbreviateName(model),
      method,
      examples && `${examples} example${examples === 1 ? "" : "s"}`,
      !isMeasured && protocol && `${protocol} protocol`,
      !isMeasured && variant,
    ];
    return parts.filter(Boolean).join(", ");
  });
  const hasPlanner = rates.some(({ method }) => method === "planner");
  return {
    labels,
    footnotes: [...footnotes, ...(hasPlanner ? ["planner: the search aims the shot."] : [])],
  };
}

/** Success rates in pool, one per row, with their intervals, shots and trials. */
export function poolRatesFigure(all: readonly PoolRate[]): Figure {
  const rates = all.filter(({ trials }) => trials > 0);
  const data = (Object.keys(SOURCE_STYLES) as Source[]).flatMap((source): Data[] => {
    const sourceRates = rates.filter((rate) => rate.source === source);
    if (sourceRates.length === 0) return [];
    const { name, marker, line } = sourced(
      source,
      SOURCE_STYLES[source].label,
      SOURCE_STYLES[source].colour,
    );
    const common = { type: "scatter", legendgroup: source, name } as const;
    const createMarkerTrace = (subset: PoolRate[]): object => ({
      ...common,
      mode: "markers",
      hoverinfo: "text",
      x: subset.map(({ successRate }) => toAxisValue(successRate)),
      y: subset.map((rate) => rates.indexOf(rate)),
      text: subset.map((rate) => formatInterval(rate, "successRate", { percent: true })),
    });
    const clampedRates = sourceRates.filter(
      ({ successRate }) => toAxisValue(successRate) === MIN_PERCENT,
    );
    const isAllClamped = clampedRates.length === sourceRates.length;
    return [
      {
        ...common,
        mode: "lines",
        showlegend: false,
        hoverinfo: "skip",
        x: sourceRates.flatMap(({ successRateLow: low, successRateHigh: high }) =>
          low === null ? [null, null, null] : [toAxisValue(low), toAxisValue(high), null],
        ),
        y: sourceRates.flatMap((rate) => [rates.indexOf(rate), rates.indexOf(rate), null]),
        line: { color: line.color, width: 1.5 },
      },
      { ...createMarkerTrace(sourceRates.filter((rate) => !clampedRates.includes(rate))), marker },
      {
        ...createMarkerTrace(clampedRates),
        marker: {
          ...marker,
          symbol: source === "measured" ? "triangle-left" : "triangle-left-open",
        },
        showlegend: isAllClamped,
      },
    ];
  });
  const createColumn = (
    title: string,
    xshift: number,
    text: (rate: PoolRate) => string,
  ): Annotation[] =>
    [`<b>${title}</b>`, ...rates.map(text)].map((cell, index) => ({
      text: cell,
      xref: "paper",
      x: 1,
      xanchor: "right",
      xshift,
      showarrow: false,
      ...(index === 0 ? { yref: "paper", y: 1, yanchor: "bottom" } : { y: index - 1 }),
      font: { size: SMALL_FONT_SIZE },
    }));
  const width = COLUMN_WIDTHS.double;
  const { labels, footnotes } = buildLabels(rates);
  const labelLines = labels.map((label) => wrapText(label, MAX_LABEL_WIDTH));
  const maxLabelLength = Math.max(0, ...labelLines.flat().map(({ length }) => length));
  const maxLineCount = Math.max(1, ...labelLines.map(({ length }) => length));
  const footnoteLines = footnotes.flatMap((text) => wrapText(text, width - 2 * FOOTNOTE_INSET));
  const margin = {
    ...MARGIN,
    l: MARGIN.l + Math.ceil(CHARACTER_WIDTH * maxLabelLength),
    b: MARGIN.b + LINE_HEIGHT * footnoteLines.length,
  };
  const rowHeight = ROW_HEIGHT + LINE_HEIGHT * (maxLineCount - 1);
  const height = margin.t + margin.b + rowHeight * Math.max(4, rates.length);
  return {
    data,
    layout: {
      title: {
        text: "How often is the red potted in the named pocket?",
        xref: "container",
        x: 0.015,
        y: 1 - 26 / height,
        yanchor: "bottom",
      },
      xaxis: axis("Trials that succeed, with 95% interval", "%", {
        type: "log",
        range: [Math.log10(MIN_PERCENT) - 0.08, 2.08],
        showgrid: true,
        tickvals: TICKS,
        ticktext: TICKS.map(String),
        tickfont: { size: SMALL_FONT_SIZE },
      }),
      yaxis: {
        range: [rates.length - 0.4, -0.6],
        tickfont: { size: SMALL_FONT_SIZE },
        tickvals: labels.map((_, index) => index),
        ticktext: labelLines.map((lines) => lines.map(plainText).join("<br>")),
      },
      annotations: [
        ...createColumn("Success (%)", 118, (rate) =>
          formatInterval(rate, "successRate", { percent: true }).replace("%", ""),
        ),
        ...createColumn("Shots", 162, ({ allowed }) => String(allowed)),
        ...createColumn("Trials", 216, ({ trials, source }) =>
          source === "published" ? `≈ ${trials.toLocaleString("en")}` : trials.toLocaleString("en"),
        ),
        buildTextBlock(footnoteLines, {
          edge: "bottom",
          xshift: FOOTNOTE_INSET - margin.l,
          yshift: 4 - MARGIN.b,
        }),
      ],
      showlegend: true,
      legend: {
        orientation: "h",
        xref: "container",
        x: 0.01,
        yref: "container",
        y: 1 - 36 / height,
        yanchor: "top",
      },
      margin,
    },
    width,
    height,
    alt: `The success rates of ${rates.length} players in pool, on a logarithmic axis, each with its 95% interval and the shots that it was allowed.`,
    rows: rates.map((rate) => {
      const { source, run, model, constrained, protocol, variant, method, examples } = rate;
      const { allowed, trials, successes, successRate, successRateLow, successRateHigh } = rate;
      return {
        source,
        run,
        model,
        constrained,
        protocol,
        variant,
        method,
        examples,
        shots: allowed,
        trials,
        successes,
        successRate,
        successRateLow,
        successRateHigh,
      };
    }),
  };
}
