// Everything that simlm/notebook needs from its runtime. These implementations use Node; the
// display functions import nothing else of it, so another runtime replaces only this module.
export { runsFolder } from "../directories.js";
export { addInterruptListener, getCellPublisher, publishFigure } from "./kernel.js";
export { isHeadless } from "./render.js";
export { loadTrial, loadWithText } from "./runs.js";
