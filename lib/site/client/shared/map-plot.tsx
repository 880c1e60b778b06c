import type { ComponentProps, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { formatPercent } from "../../../core/format.js";
import { buildMapScale, type MapScale } from "../../../figures/shared/map-scale.js";
import { getDisplayedMetric, type MapPlan } from "../../../sweep/map-plan.js";
import { formatQuantity } from "../../../sweep/map-text.js";
import { formatCount } from "../../format.js";
import { shadeGrid } from "./colours.js";
import { concatenateCells, type MapGrid } from "./map-grid.js";
import { Plot } from "./plot.js";
import type { MapState } from "./use-map.js";

/** A smaller grid is drawn with sharp cell edges. */
const MIN_SMOOTH_SIZE = 200;

/** One colour scale for `maps`, which must have the same metric. */
export function useMapScale(maps: MapState[]): MapScale | undefined {
  const plan = maps.find(({ grid }) => grid)?.request?.plan;
  const grids = maps.map(({ grid }) => grid);
  return useMemo(() => {
    const available = grids.filter((grid) => grid !== undefined);
    return plan && buildMapScale(getDisplayedMetric(plan), concatenateCells(available));
  }, [plan, grids[0], grids[1]]);
}

function ColourBar({ scale, title }: { scale: MapScale; title: string }): VNode {
  const gradient = scale.stops.map(({ position, colour }) => `${colour} ${100 * position}%`);
  const { ticks } = scale;
  // At most five labels fit a narrow bar. The ends are always labelled.
  const stride = Math.ceil((ticks.length - 1) / 4);
  const labelled = ticks.filter(
    (_, index) =>
      index === ticks.length - 1 || (index % stride === 0 && index + stride < ticks.length),
  );
  return (
    <div class="colour-bar">
      <span>{title}</span>
      <div style={`background-image:linear-gradient(to right,${gradient})`}>
        {labelled.map(({ position, label }) => (
          <span key={position} style={`left:${100 * position}%;translate:${-100 * position}%`}>
            {label}
          </span>
        ))}
      </div>
    </div>
  );
}

function MapLegend(props: { map: MapState; scale: MapScale; counts: Uint32Array }): VNode {
  const { map, scale, counts } = props;
  const cellCount = (map.grid as MapGrid).values.length;
  const isComplete = map.fraction === 1;
  const { tolerance } = getDisplayedMetric(map.request?.plan as MapPlan);
  const hasSuccesses = tolerance !== undefined;
  const total = `${scale.legend.length > 0 ? "of " : ""}${formatCount(cellCount, "cell")} (reference)`;
  return (
    <p class={hasSuccesses ? "legend success-rate" : "legend"}>
      {scale.legend.map(({ label, colour }, index) => (
        <span key={label}>
          <i class="swatch" style={`background:${colour}`} />
          {isComplete && `${formatPercent(counts[index] / cellCount)} `}
          {label}{" "}
        </span>
      ))}
      <span>{isComplete ? total : `Computing: ${formatPercent(map.fraction, 0)}`}</span>
      {isComplete && hasSuccesses && counts.subarray(1).some(Boolean) && (
        <span>Cells with no value count as failures, which lowers the success share.</span>
      )}
    </p>
  );
}

type MapPlotProps = Pick<ComponentProps<typeof Plot>, "alt" | "aspect" | "children" | "area"> & {
  plan: MapPlan;
  map: MapState;
  scale?: MapScale;
};

/** A heatmap with its colour bar and legend, painted progressively. */
export function MapPlot({ plan, map, scale, ...plot }: MapPlotProps): VNode {
  const { grid, request, fraction, isStale } = map;
  const canvas = useRef<HTMLCanvasElement>(null);
  const image = useMemo(() => grid && scale && shadeGrid(grid, scale), [grid, scale]);
  const size = grid?.size ?? 1;
  useLayoutEffect(() => {
    const pixels = image?.pixels ?? new Uint32Array(size * size);
    const imageData = new ImageData(new Uint8ClampedArray(pixels.buffer), size);
    canvas.current?.getContext("2d")?.putImageData(imageData, 0, 0);
  }, [image]);
  return (
    <figure class={isStale ? "map stale" : "map"} aria-busy={fraction < 1}>
      <Plot
        x={{ title: formatQuantity(plan.x), range: plan.x.range }}
        y={{ title: formatQuantity(plan.y), range: plan.y.range }}
        backdrop={
          <canvas
            ref={canvas}
            width={size}
            height={size}
            class={size < MIN_SMOOTH_SIZE ? "pixelated" : ""}
          />
        }
        {...plot}
      />
      <figcaption>
        {scale && request && scale.stops.length > 0 && (
          <ColourBar scale={scale} title={formatQuantity(getDisplayedMetric(request.plan))} />
        )}
        {scale && image ? (
          <MapLegend map={map} scale={scale} counts={image.legendCounts} />
        ) : (
          <p>Computing…</p>
        )}
      </figcaption>
    </figure>
  );
}
