import type { VNode } from "preact";
import { Marks, type Scale } from "../shared/plot.js";
import type { AttemptOverlay } from "./attempts.js";

/** One trial's attempts are numbered. Those of several trials are dots. */
export function AttemptMarks(props: {
  overlay: AttemptOverlay;
  x: Scale;
  y: Scale;
}): VNode | VNode[] {
  const { overlay, x, y } = props;
  const { marks, matchingTrialCount } = overlay;
  if (matchingTrialCount === 1) {
    const numbered = marks.map((mark) => ({
      position: [mark.x, mark.y] as [number, number],
      text: String(mark.number),
      isCurrent: mark.isSuccess,
    }));
    return <Marks marks={numbered} x={x} y={y} />;
  }
  const buildDotsPath = (isSuccess: boolean): string =>
    marks
      .filter((mark) => mark.isSuccess === isSuccess)
      .map(
        (mark) =>
          `M${x(mark.x).toFixed(1)},${y(mark.y).toFixed(1)}m-3,0a3,3 0 1 0 6,0a3,3 0 1 0-6,0`,
      )
      .join("");
  return [false, true].map((isSuccess) => (
    <path key={isSuccess} class={isSuccess ? "dots hit" : "dots"} d={buildDotsPath(isSuccess)} />
  ));
}
