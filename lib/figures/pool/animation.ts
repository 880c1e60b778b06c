import type { Frame } from "plotly.js-dist";
import { traceShot } from "../../physics/pool/trace.js";
import type { Figure } from "../base/figure.js";
import { COLOURS, plainText } from "../base/style.js";
import { type ShotFigureOptions, shotFigure } from "./shot.js";
import { computeBallOutline, toCoordinates } from "./table.js";

const FRAMES_PER_SECOND = 25;
/** A shot that would need more frames plays faster than real time. */
const MAX_FRAMES = 400;

/** `shotFigure` with moving balls, a play button and a time slider. */
export function shotAnimation(options: ShotFigureOptions): Figure {
  const figure = shotFigure(options);
  const { title, ...input } = options;
  const trace = traceShot(input);
  const paths = Object.entries(trace.paths());
  const movingBalls = paths.flatMap(([id, path], i) =>
    path.length > 1 ? [{ id, trace: figure.data.length - paths.length + i }] : [],
  );
  const stepCount = Math.max(
    1,
    Math.min(MAX_FRAMES, Math.ceil(trace.duration * FRAMES_PER_SECOND)),
  );
  const times = Array.from({ length: stepCount + 1 }, (_, i) => (i / stepCount) * trace.duration);
  const frames = times.map((t, i): Partial<Frame> => {
    const states = trace.stateAt(t);
    return {
      name: String(i),
      traces: movingBalls.map((ball) => ball.trace),
      data: movingBalls.map(({ id }) => ({
        ...toCoordinates(computeBallOutline(states[id].position)),
        opacity: states[id].motion === "pocketed" ? 0.3 : 1,
      })),
    };
  });
  const buildAnimationOptions = (frameDurationMs: number): object => ({
    mode: "immediate",
    fromcurrent: true,
    transition: { duration: 0 },
    frame: { duration: frameDurationMs, redraw: false },
  });
  const bottomLeftAnchor = { x: 0, y: 0, xanchor: "left", yanchor: "top" } as const;
  const controlsHeight = 75;
  const captionBottom = Number(figure.layout.margin?.b);
  // Labels stay at the initial positions, where white text is invisible once the ball moves.
  const movingBallLabels = movingBalls.map(({ id }) => plainText(id));
  const annotations = figure.layout.annotations?.map((annotation) =>
    movingBallLabels.includes(annotation.text ?? "")
      ? { ...annotation, font: { size: 10, color: COLOURS.ink } }
      : annotation,
  );
  return {
    ...figure,
    frames,
    height: figure.height + controlsHeight,
    layout: {
      ...figure.layout,
      annotations,
      margin: { ...figure.layout.margin, b: captionBottom + controlsHeight },
      updatemenus: [
        {
          type: "buttons",
          direction: "left",
          showactive: false,
          ...bottomLeftAnchor,
          pad: { t: captionBottom + 18 },
          buttons: [
            {
              label: "Play",
              method: "animate",
              args: [null, buildAnimationOptions(1000 / FRAMES_PER_SECOND)],
            },
            { label: "Pause", method: "animate", args: [[null], buildAnimationOptions(0)] },
          ],
        },
      ],
      sliders: [
        {
          ...bottomLeftAnchor,
          pad: { t: captionBottom, l: 130 },
          ticklen: 0,
          minorticklen: 0,
          font: { size: 10 },
          currentvalue: { prefix: "t = ", suffix: " s", xanchor: "right", font: { size: 12 } },
          steps: times.map((t, i) => ({
            label: t.toFixed(2),
            method: "animate",
            args: [[String(i)], buildAnimationOptions(0)],
          })),
        },
      ],
    },
  };
}
