import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ComponentChildren, HTMLAttributes, VNode } from "preact";
import { useWidth } from "./hooks.js";

export type Range = readonly [low: number, high: number];
export type Scale = ScaleLinear<number, number>;
export type Position = [x: number, y: number];

export interface Axis {
  title: string;
  range: Range;
  /** Default: chosen by d3-scale. */
  ticks?: number[];
}

interface PlotProps {
  x: Axis;
  y: Axis;
  /** Height divided by width of the plot area. */
  aspect: number;
  /** Accessible description. */
  alt: string;
  /** Rendered in the plot area, below `children`. */
  backdrop?: ComponentChildren;
  children?(x: Scale, y: Scale): ComponentChildren;
  /** Extra attributes of the plot area, such as pointer and keyboard handlers. */
  area?: HTMLAttributes<HTMLDivElement>;
}

const MARGIN = { top: 8, right: 12, bottom: 42 };
const DIGIT_WIDTH = 7;

function computeTicks(
  { ticks }: Axis,
  scale: Scale,
  count: number,
): { offset: number; text: string }[] {
  const format = scale.tickFormat(count, "f");
  const text = ticks ? String : format;
  return (ticks ?? scale.ticks(count)).map((value) => ({
    offset: scale(value),
    text: text(value),
  }));
}

/** The pointer's position in axis units, clamped to the plot area. */
export function getPointerPosition(event: MouseEvent, x: Range, y: Range): Position {
  const { left, right, top, bottom } = (event.currentTarget as Element).getBoundingClientRect();
  return [
    scaleLinear([left, right], x).clamp(true)(event.clientX),
    scaleLinear([bottom, top], y).clamp(true)(event.clientY),
  ];
}

export const buildLinePath = (xs: number[], ys: number[], x: Scale, y: Scale): string =>
  xs.map((value, i) => `${i ? "L" : "M"}${x(value).toFixed(1)},${y(ys[i]).toFixed(1)}`).join("");

/** Responsive SVG axes around `children`. Plotly redraws too slowly for pointer interaction. */
export function Plot({ x, y, aspect, alt, backdrop, children, area }: PlotProps): VNode {
  const [element, totalWidth] = useWidth();
  const digits = computeTicks(y, scaleLinear(y.range, [0, 1]), 8).map(({ text }) => text.length);
  const left = 30 + DIGIT_WIDTH * Math.max(3, ...digits);
  const width = Math.max(1, totalWidth - left - MARGIN.right);
  const height = Math.round(width * aspect);
  const xScale = scaleLinear(x.range, [0, width]);
  const yScale = scaleLinear(y.range, [height, 0]);
  const role = area?.tabIndex === undefined ? "img" : "application";
  return (
    <div class="plot" ref={element}>
      <svg width={totalWidth} height={height + MARGIN.top + MARGIN.bottom} aria-hidden="true">
        <g class="axes" transform={`translate(${left},${MARGIN.top})`}>
          <path d={`M-.5,0V${height + 0.5}H${width}`} />
          {computeTicks(x, xScale, Math.max(3, width / 90)).map(({ offset, text }) => (
            <g key={offset} transform={`translate(${offset},${height})`}>
              <path d="M0,0v5" />
              <text y={18} text-anchor="middle">
                {text}
              </text>
            </g>
          ))}
          {computeTicks(y, yScale, Math.min(8, Math.max(3, height / 60))).map(
            ({ offset, text }) => (
              <g key={offset} transform={`translate(0,${offset})`}>
                <path d="M0,0h-5" />
                <text x={-8} y={4} text-anchor="end">
                  {text}
                </text>
              </g>
            ),
          )}
          <text class="title" x={width / 2} y={height + 37} text-anchor="middle">
            {x.title}
          </text>
          <text
            class="title"
            transform="rotate(-90)"
            x={-height / 2}
            y={13 - left}
            text-anchor="middle"
          >
            {y.title}
          </text>
        </g>
      </svg>
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: both values of `role` support a label */}
      <div
        class="area"
        style={`left:${left}px;top:${MARGIN.top}px;width:${width}px;height:${height}px`}
        role={role}
        aria-label={alt}
        {...area}
      >
        {backdrop}
        <svg width={width} height={height} aria-hidden="true">
          {children?.(xScale, yScale)}
        </svg>
      </div>
    </div>
  );
}

/** An attempt's marker on a map. */
export interface PlotMarker {
  position: Position;
  text: string;
  isCurrent: boolean;
}

/** Numbered markers, the current one on top. An out-of-range marker is clamped and dashed. */
export function Marks({ marks, x, y }: { marks: PlotMarker[]; x: Scale; y: Scale }): VNode[] {
  const clampToPlot = (scale: Scale, value: number): number =>
    Math.min(Math.max(scale(value), 10), Math.max(...scale.range()) - 10);
  const isOutsideDomain = (scale: Scale, value: number): boolean =>
    value < scale.domain()[0] || value > scale.domain()[1];
  return [...marks]
    .sort((a, b) => Number(a.isCurrent) - Number(b.isCurrent))
    .map(({ position: [xValue, yValue], text, isCurrent }) => {
      const isOutOfRange = isOutsideDomain(x, xValue) || isOutsideDomain(y, yValue);
      const pixel = isOutOfRange
        ? [clampToPlot(x, xValue), clampToPlot(y, yValue)]
        : [x(xValue), y(yValue)];
      return (
        <g
          key={text}
          class={`mark${isCurrent ? " current" : ""}${isOutOfRange ? " out-of-range" : ""}`}
          transform={`translate(${pixel})`}
        >
          <circle r={9} />
          <text y={4} text-anchor="middle">
            {text}
          </text>
        </g>
      );
    });
}
