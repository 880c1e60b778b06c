import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { getErrorMessage, InputError } from "../../../core/errors.js";
import { roundToSignificant } from "../../../core/format.js";
import { STATUS_LEGEND } from "../../../figures/shared/map-scale.js";
import { getCellSettings } from "../../../sweep/map-plan.js";
import { CELL_STATUSES, type MapMetric } from "../../../sweep/system.js";
import { useAsync } from "../shared/hooks.js";
import type { MapRequest } from "../shared/map-passes.js";
import { generalWorker } from "../shared/workers.js";
import type { SelectedPoint } from "./config.js";
import type { SystemView } from "./systems/system-view.js";

interface PointProps {
  requests: MapRequest[];
  point: SelectedPoint;
}

function formatCell(
  { categories, unit }: MapMetric,
  cell: { value: number; status: number },
): string {
  const status = CELL_STATUSES[cell.status];
  if (status !== "ok") return `none (${STATUS_LEGEND[status].label})`;
  return categories?.[cell.value] ?? `${roundToSignificant(cell.value, 4)} ${unit}`.trim();
}

/** The point's coordinates, and each map's metric at exactly that point. */
export function Readout({ requests, point }: PointProps): VNode {
  const { x, y, metric } = requests[0].plan;
  const specs = useMemo(() => requests.map(({ spec }) => JSON.stringify(spec)), [requests]);
  // The coordinates are part of the result, so that they never appear beside another point's value.
  const { value, error, isStale } = useAsync(
    async (signal) => {
      const cells = await Promise.all(
        specs.map((spec) =>
          generalWorker.run((jobs) => jobs.evaluatePoint(spec, point.x, point.y), { signal }),
        ),
      );
      const coordinates = [`${x.name} = ${point.x} ${x.unit}`, `${y.name} = ${point.y} ${y.unit}`];
      return (
        <>
          <b>{coordinates.map((text) => text.trim()).join(", ")}.</b> {metric.label}:{" "}
          {cells.map((cell) => formatCell(metric, cell)).join(" and ")}.
        </>
      );
    },
    [specs, point],
  );
  return (
    <p class="readout" aria-live="polite" aria-busy={isStale}>
      {error ?? value}
    </p>
  );
}

/** The system's view of the simulation at the point, for each map. */
export function PointPreview(props: PointProps & { view: SystemView; aspect: number }): VNode {
  const { requests, point, view, aspect } = props;
  const cells = useMemo(() => {
    try {
      return requests.map(({ plan }) => getCellSettings(plan, point.x, point.y));
    } catch (error) {
      // A point on a ball's axis may be an impossible layout.
      if (error instanceof InputError) return getErrorMessage(error);
      throw error;
    }
  }, [requests, point.x, point.y]);
  if (typeof cells === "string") return <p class="preview landing">{cells}</p>;
  return <view.Preview cells={cells} aspect={aspect} />;
}
