import type { Answer } from "../../../trial/task.js";
import type { PlotMarker, Position } from "../shared/plot.js";
import type { AttemptsPlotProps } from "./task-view.js";

/** One numbered mark for each attempt that has an answer. */
export const buildMarks = (
  { attempts, step }: AttemptsPlotProps,
  getPosition: (answer: Answer) => Position,
): PlotMarker[] =>
  attempts.flatMap(({ answer }, index) =>
    answer
      ? { position: getPosition(answer), text: String(index + 1), isCurrent: index === step }
      : [],
  );
