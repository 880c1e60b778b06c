export { type Figure, toPlotly } from "./figure.js";
export { heatmapsFigure, sweepFigure } from "./heatmaps.js";
export * from "./studies.js";
export { axis, COLOURS, inPanel, panels, plainText, seriesColour, sourced } from "./style.js";
export { throwsFigure } from "./throws.js";
export { trialFigure } from "./trial.js";
