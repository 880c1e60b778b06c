import type { ScatterData } from "plotly.js-dist";
import { checkArray, checkOptionNames, InputError, requireOneOf } from "../../core/errors.js";
import { roundToSignificant } from "../../core/format.js";
import type { Throw } from "../../physics/bounce/engine.js";
import { type BounceSetup, pickSetup } from "../../physics/bounce/setup.js";
import { createThrower } from "../../physics/bounce/throw.js";
import { formatTerrain } from "../../physics/terrain/terrain.js";
import {
  AIM_OPTION_NAMES,
  type Aim,
  checkAim,
  SWEEP_OPTION_NAMES,
} from "../../sweep/throw-sweep.js";
import type { Figure } from "../base/figure.js";
import { axis, plainText, type Source, seriesColour } from "../base/style.js";
import { computeRange, roundToCentimetres, sampleProfile } from "../shared/terrain-profile.js";
import { buildGroundTrace, buildPathTrace, buildTargetBand } from "./side-view.js";

/** A throw's initial height (m) and horizontal velocity (m/s). */
export interface Start {
  height: number;
  velocity: number;
}

/**
 * The view extends at most this far beyond the origin and the target (m), so that an outlier does
 * not set the scale.
 */
const MAX_VIEW_MARGIN = 150;

const SOURCE_NAMES: Source[] = ["published", "measured", "reference"];

const roundForLabel = (value: number): number => roundToSignificant(value, 4);

/**
 * Plots a terrain, its target and the numbered paths of `starts`. `source` labels their provenance,
 * and defaults to `reference`. A missing or invalid start keeps its number.
 */
export function throwsFigure(
  setup: BounceSetup,
  starts: readonly (Start | undefined)[],
  options: Aim & { source?: Source } = {},
): Figure {
  checkOptionNames("setup", setup, SWEEP_OPTION_NAMES);
  checkArray("starts", starts);
  for (const [index, start] of starts.entries())
    if (start) checkOptionNames(`starts[${index}]`, start, ["height", "velocity"]);
  checkOptionNames("throwsFigure", options, [...AIM_OPTION_NAMES, "source"]);
  const source = requireOneOf("source", options.source ?? "reference", SOURCE_NAMES);
  const aim = checkAim(options);
  const thrower = createThrower(pickSetup(setup));
  const flights = starts.map((start): Throw | undefined => {
    try {
      return start && thrower(start.height, start.velocity, { path: true });
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  });

  const getPathCoordinates = (name: "x" | "y"): number[] =>
    flights.flatMap((flight) => flight?.path?.[name] ?? []);
  const requiredXs = [0, aim.target - aim.tolerance, aim.target + aim.tolerance];
  const xRange = computeRange(
    [...requiredXs, ...getPathCoordinates("x")],
    [Math.min(...requiredXs) - MAX_VIEW_MARGIN, Math.max(...requiredXs) + MAX_VIEW_MARGIN],
  );
  const ground = sampleProfile(setup, xRange);
  const lowest = Math.min(...ground.y);
  const highest = Math.max(...ground.y);
  const yRange = computeRange(
    [lowest - 0.5, highest + 1, ...getPathCoordinates("y")],
    [lowest - MAX_VIEW_MARGIN, highest + MAX_VIEW_MARGIN],
  );

  const pathTraces = flights.flatMap((flight, index) =>
    flight ? { ...buildPathTrace(flight, seriesColour(index)), legendgroup: `${index + 1}` } : [],
  );
  const endpointTraces = flights.map((flight, index): ScatterData => {
    const start = starts[index];
    const colour = seriesColour(index);
    const legendgroup = `${index + 1}`;
    const outcome = flight
      ? `${flight.ended ? "ends early" : "lands"} at ${roundForLabel(flight.landing)} m`
      : "impossible";
    return {
      type: "scatter",
      mode: "text+markers",
      name: `${index + 1}: ${start ? `h = ${roundForLabel(start.height)} m, v = ${roundForLabel(start.velocity)} m/s, ${outcome}` : "no answer"}`,
      x: flight ? [0, roundToCentimetres(flight.landing)] : [null],
      y: start && flight ? [start.height, roundToCentimetres(flight.path?.y.at(-1) ?? 0)] : [null],
      text: legendgroup,
      textfont: { size: 10 },
      marker: { size: 16, color: "white", line: { color: colour, width: 2 } },
      legendgroup,
      hoverinfo: "name",
    };
  });

  const terrain = formatTerrain(setup.terrain);
  const engine = setup.engine ?? "exact";
  const label = {
    x: aim.target,
    y: 1,
    yref: "paper",
    yanchor: "bottom",
    showarrow: false,
  } as const;
  return {
    data: [buildGroundTrace(ground, yRange[0]), ...pathTraces, ...endpointTraces],
    layout: {
      title: { text: plainText(`Throws on ${terrain.slice(0, 40)}, ${engine} engine (${source})`) },
      xaxis: axis("Distance", "m", { range: xRange }),
      yaxis: axis("Height", "m", { range: yRange, showgrid: false }),
      shapes: [buildTargetBand(aim)],
      annotations: [{ ...label, text: `target ${aim.target} ± ${aim.tolerance} m` }],
      showlegend: true,
      legend: { tracegroupgap: 0, font: { size: 11 } },
      margin: { t: 70 },
    },
    width: 960,
    height: 380,
    alt: `The paths of ${starts.length} numbered throws over ${terrain}, and the target at ${aim.target} m.`,
    rows: starts.map((start, index) => {
      const { height, velocity } = start ?? {};
      const landing = flights[index]?.landing;
      const error = landing === undefined ? undefined : Math.abs(landing - aim.target);
      return { throw: index + 1, terrain, engine, height, velocity, landing, error, source };
    }),
  };
}
