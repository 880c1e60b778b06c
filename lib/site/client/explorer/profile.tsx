import type { VNode } from "preact";
import type { MapScale } from "../../../figures/shared/map-scale.js";
import { computeRange } from "../../../figures/shared/terrain-profile.js";
import type { MapCells } from "../../../sweep/map-evaluator.js";
import type { MapPlan } from "../../../sweep/map-plan.js";
import { formatQuantity } from "../../../sweep/map-text.js";
import { type MapGrid, sliceGrid } from "../shared/map-grid.js";
import { Plot } from "../shared/plot.js";
import type { SelectedPoint } from "./config.js";
import type { Change } from "./state.js";
import { roundForRange } from "./zoom.js";

interface ProfileProps {
  plan: MapPlan;
  /** One for each map. `undefined` until its first pass is complete. */
  grids: (MapGrid | undefined)[];
  scale?: MapScale;
  point: SelectedPoint;
  along: "x" | "y";
  aspect: number;
  change: Change;
}

/** A polyline through `values`, evenly spaced over `width`, with a gap at each non-finite value. */
function buildGappedPath(values: number[], width: number, y: (value: number) => number): string {
  return values
    .map((value, index) => {
      if (!Number.isFinite(value)) return "";
      const position = `${((index * width) / (values.length - 1)).toFixed(1)},${y(value).toFixed(1)}`;
      return Number.isFinite(values[index - 1]) ? `L${position}` : `M${position}h0`;
    })
    .join("");
}

/** A strip with one rectangle for each run of cells in the same category. */
function CategoryStrip(props: { cells: MapCells; scale: MapScale }): VNode {
  const { cells, scale } = props;
  const indices = Array.from(cells.values, (value, i) =>
    scale.getLegendIndex(value, cells.statuses[i]),
  );
  return (
    <svg viewBox={`0 0 ${indices.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      {indices.map(
        (legendIndex, i) =>
          legendIndex !== indices[i - 1] && (
            <rect
              key={i}
              x={i}
              width={indices.length}
              height={1}
              fill={scale.legend[legendIndex]?.colour}
            />
          ),
      )}
    </svg>
  );
}

/** The metric along the row or column of cells nearest to `point`. */
export function Profile({ plan, grids, scale, point, along, aspect, change }: ProfileProps): VNode {
  const { metric } = plan;
  const otherAxis = along === "x" ? "y" : "x";
  const { range, name, unit } = plan[otherAxis];
  const fraction = (point[otherAxis] - range[0]) / (range[1] - range[0]);
  const slices = grids.map((grid) => grid && sliceGrid(grid, along, fraction));
  const lastIndex = (grids[0]?.size ?? plan.x.values.length) - 1;
  const position =
    range[0] + (Math.round(fraction * lastIndex) / lastIndex) * (range[1] - range[0]);
  const isLog = metric.scale === "log";
  const series = slices.map((slice) =>
    Array.from(slice?.values ?? [], isLog ? Math.log10 : Number),
  );
  const finiteValues = series.flat().filter(Number.isFinite);
  const valueRange = computeRange(finiteValues.length ? finiteValues : [0, 1]);
  const title = `${isLog ? "log₁₀ " : ""}${metric.name.replaceAll("-", " ")}`;
  const description =
    fraction < 0 || fraction > 1
      ? "The point is outside the view."
      : `At ${name} = ${roundForRange(range, position)} ${unit}`;
  return (
    <figure class="profile">
      <figcaption class="row">
        <p>
          {description}
          {grids.length > 1 &&
            (metric.categories ? " (first map above, second below)" : " (first map blue)")}
        </p>
        <div class="buttons">
          {Object.entries({ row: "Row", column: "Column" }).map(([profile, text]) => (
            <button
              key={profile}
              type="button"
              aria-pressed={(profile === "row") === (along === "x")}
              onClick={() => change({ profile })}
            >
              {text}
            </button>
          ))}
        </div>
      </figcaption>
      <Plot
        x={{ title: formatQuantity(plan[along]), range: plan[along].range }}
        y={
          metric.categories
            ? { title: "", range: [0, 1], ticks: [] }
            : { title: formatQuantity({ ...metric, label: title }), range: valueRange }
        }
        aspect={metric.categories ? 0.08 : aspect}
        alt={`${metric.label}. ${description}`}
        backdrop={
          metric.categories && (
            <div class="strips">
              {slices.map(
                (cells, index) =>
                  cells && scale && <CategoryStrip key={index} cells={cells} scale={scale} />,
              )}
            </div>
          )
        }
      >
        {(x, y) => (
          <>
            {metric.tolerance !== undefined && (
              <path class="target" d={`M0,${y(metric.tolerance)}H9999V9999H0Z`} />
            )}
            {!metric.categories &&
              series.map((values, index) => (
                <path
                  key={index}
                  class={index ? "path second" : "path"}
                  d={buildGappedPath(values, x.range()[1], y)}
                />
              ))}
            <path class="path faded" d={`M${x(point[along])},0V9999`} />
          </>
        )}
      </Plot>
    </figure>
  );
}
