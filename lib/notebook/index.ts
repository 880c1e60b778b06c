export { showClaims } from "./display/claims.js";
export { checkAnswer } from "./display/exercise.js";
export { withProgress } from "./display/progress.js";
export { showFigure } from "./display/show-figure.js";
export { showMarkdown, showResults, showTable, showTranscript } from "./display/text.js";
export { loadTrial, loadWithText, runsFolder } from "./host/index.js";
