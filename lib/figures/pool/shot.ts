import type { Annotation, Data, Layout } from "plotly.js-dist";
import { checkOptionalType, checkOptionNames } from "../../core/errors.js";
import { norm } from "../../physics/pool/angles.js";
import { describeBoard, describeEvents, listEventSentences } from "../../physics/pool/describe.js";
import { type Goal, parseGoal } from "../../physics/pool/goal.js";
import { type Balls, parseLayout, parseShot } from "../../physics/pool/input.js";
import {
  SHOT_OPTION_NAMES,
  type ShotInput,
  type ShotResult,
  simulateShot,
} from "../../physics/pool/simulate.js";
import { POCKETS, type Point, TABLE } from "../../physics/pool/table.js";
import { traceShot } from "../../physics/pool/trace.js";
import type { Figure } from "../base/figure.js";
import { COLOURS, plainText } from "../base/style.js";
import { buildTextBlock, LINE_HEIGHT, wrapText } from "../base/text.js";
import { getBallColour, TABLE_COLOURS } from "../shared/pool-table.js";
import {
  buildBallTrace,
  buildCircleShape,
  buildTableLayout,
  computeBallOutline,
  TABLE_PIXELS,
  toCoordinates,
} from "./table.js";

const MARGIN = { l: 48, r: 6, t: 34, b: 46 };
/** The left and right padding of the caption (px). */
const CAPTION_PADDING = 6;

export interface ShotFigureOptions extends ShotInput {
  /** If it has `cueStopsIn`, that region is shaded. */
  goal?: Goal;
  title?: string;
}

export const buildPoolTitle = (text: string, subtitle: string): Layout["title"] => ({
  text: plainText(text),
  subtitle: { text: subtitle, font: { size: 12, color: COLOURS.ink } },
});

/** Draws the table with `balls` at rest. */
export function tableFigure(balls: Balls, options: { title?: string } = {}): Figure {
  checkOptionNames("tableFigure", options, ["title"]);
  checkOptionalType("title", options.title, "string");
  const { title = "The table" } = options;
  const { ids, positions } = parseLayout(balls);
  const layout = buildTableLayout();
  const ballLabels = ids.map((id, i) => ({
    text: plainText(id),
    x: positions[i][0],
    y: positions[i][1],
    showarrow: false,
    // An id of at most two characters fits inside the ball.
    ...(id.length <= 2
      ? { font: { size: 10, color: "white" } }
      : { yshift: 18, font: { size: 11 }, bgcolor: TABLE_COLOURS.cloth, borderpad: 0 }),
  }));
  return {
    data: ids.map((id, i) => buildBallTrace(id, i, positions[i])),
    layout: {
      ...layout,
      title: { text: plainText(title), font: { size: 13 } },
      annotations: [...layout.annotations, ...ballLabels],
      margin: MARGIN,
    },
    width: TABLE_PIXELS.width + MARGIN.l + MARGIN.r,
    height: TABLE_PIXELS.height + MARGIN.t + MARGIN.b,
    alt: `A pool table with ${describeBoard(balls)}.`,
    rows: ids.map((ball, i) => ({
      ball,
      x: positions[i][0],
      y: positions[i][1],
      source: "reference",
    })),
  };
}

/** A numbered label at each contact, and the numbered description of each event. */
function buildEventLabels(result: ShotResult) {
  const lines = listEventSentences(result);
  const sentences = lines.map(({ text, at: position }, i) =>
    position ? `${i + 1}. ${text}` : text,
  );
  const contactLabels = lines.flatMap(({ at: position }, i): Partial<Annotation>[] => {
    // Event 0 is the stick's impact, which the cue ball already marks.
    if (!position || i === 0) return [];
    const [x, y] = position;
    // Labels are offset towards the nearest rail, or towards the table's centre at a pocket.
    const isOnEndRail = Math.min(y, TABLE.length - y) < TABLE.ballRadius;
    const railOffset = isOnEndRail
      ? { ax: 0, ay: y < 1 ? 22 : -22 }
      : { ax: x < 0.5 ? -22 : 22, ay: 0 };
    const isInPocket = POCKETS.some(
      ({ centre, radius }) => norm(x - centre[0], y - centre[1]) < 1.01 * radius,
    );
    return [
      {
        text: String(i + 1),
        x,
        y,
        hovertext: plainText(sentences[i]),
        font: { size: 10 },
        ...(isInPocket ? { ax: x < 0.5 ? 26 : -26, ay: 0 } : railOffset),
        arrowhead: 0,
        arrowwidth: 1,
        arrowcolor: COLOURS.grey,
        bgcolor: "white",
        bordercolor: COLOURS.grey,
      },
    ];
  });
  return { contactLabels, sentences };
}

/** Draws the table with each ball's path, initial and final position, above the event list. */
export function shotFigure(options: ShotFigureOptions): Figure {
  checkOptionNames("shotFigure", options, [...SHOT_OPTION_NAMES, "title"]);
  const { title = "A pool shot", ...input } = options;
  checkOptionalType("title", title, "string");
  const { balls, goal } = input;
  const result = simulateShot(input);
  const table = tableFigure(balls, { title });
  const paths = Object.entries(traceShot(input).paths());
  const lines = paths.flatMap(([id, path], i): Data[] => {
    if (path.length < 2) return [];
    const finalPosition = result.final[id];
    const buildLineTrace = (points: Point[], width: number, dash: "solid" | "dot"): Data => ({
      type: "scatter",
      mode: "lines",
      ...toCoordinates(points),
      name: plainText(id),
      line: { color: getBallColour(id, i), width, dash, simplify: false },
    });
    return [
      buildLineTrace(path, 1.5, "solid"),
      ...(typeof finalPosition === "string"
        ? []
        : [buildLineTrace(computeBallOutline(finalPosition), 1.2, "dot")]),
    ];
  });
  const region = goal && parseGoal(goal, balls).cueStopsIn;
  const goalShapes = region
    ? [
        {
          ...buildCircleShape([region.x, region.y], region.radius),
          fillcolor: "rgba(0,114,178,0.15)",
          line: { width: 0 },
        },
      ]
    : [];
  const shotParameters = Object.entries(parseShot(options.shot)).map(
    ([name, value]) => `${name} = ${Number(value.toFixed(3))}`,
  );
  const { contactLabels, sentences } = buildEventLabels(result);
  const captionLines = [
    `${shotParameters.join(", ")}.`,
    ...sentences,
    `A dotted ring is where a ball stops. Simulated with ${result.physics} physics (reference).`,
  ].flatMap((text) => wrapText(text, table.width - 2 * CAPTION_PADDING));
  const caption = buildTextBlock(captionLines, {
    edge: "bottom",
    xshift: CAPTION_PADDING - MARGIN.l,
    yshift: -MARGIN.b,
  });
  const captionHeight = LINE_HEIGHT * captionLines.length + 2 * CAPTION_PADDING;
  return {
    // `shotAnimation` requires the ball traces to be last.
    data: [...lines, ...table.data],
    layout: {
      ...table.layout,
      shapes: [...(table.layout.shapes ?? []), ...goalShapes],
      annotations: [...(table.layout.annotations ?? []), ...contactLabels, caption],
      margin: { ...MARGIN, b: MARGIN.b + captionHeight },
    },
    width: table.width,
    height: table.height + captionHeight,
    alt: `${title}. ${describeEvents(result).join(" ")}`,
    rows: paths.flatMap(([ball, path]) =>
      path.map(([x, y]) => ({ ball, x, y, physics: result.physics, source: "reference" })),
    ),
  };
}
