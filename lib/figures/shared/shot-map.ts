import { formatPercent } from "../../core/format.js";
import type { ShotMap } from "../../sweep/shot-map.js";
import { COLOURS } from "../base/style.js";

/** One colour for each element of `OUTCOMES`. */
export const OUTCOME_COLOURS = ["#F4F4F4", "#CFCFCF", "#A9D3EC", COLOURS.vermilion];

export const SHOT_MAP_TITLE = "Shots that meet the goal";
export const SHOT_MAP_AXIS_TITLES = { x: "Heading φ (degrees)", y: "Stick speed V (m/s)" };

/** The success rate and fixed parameters of a shot map. */
export const summariseShotMap = ({ phi, V, stroke, physics, share }: ShotMap): string =>
  `${formatPercent(share)} of ${phi.length * V.length} shots, with theta = ${stroke.theta}, a = ${stroke.a}, b = ${stroke.b}; ${physics} physics (reference)`;

export const formatShotMapAlt = (map: ShotMap, title = SHOT_MAP_TITLE): string =>
  `${title}, over heading and stick speed: ${summariseShotMap(map)}.`;
