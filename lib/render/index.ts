export { exportResults } from "./export/index.js";
export { saveFigure } from "./save.js";
export { saveMap } from "./save-sweep.js";
