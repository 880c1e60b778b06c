import type { VNode } from "preact";
import { Button, ErrorMessage } from "../shared/controls.js";
import { MapPlot } from "../shared/map-plot.js";
import { AttemptMarks } from "./attempt-marks.js";
import type { AttemptOverlay } from "./attempts.js";
import type { MapInteraction } from "./map-interaction.js";
import type { MapResults } from "./use-maps.js";

interface MapPanelProps {
  maps: MapResults;
  /** An index of `maps.requests`. */
  index: number;
  interaction: MapInteraction;
  /** The direction of the profile, which is marked by a line through the point. */
  along: "x" | "y";
  aspect: number;
  overlay?: AttemptOverlay;
}

/** One map with its cursor, or the reason that there is none. */
export function MapPanel({
  maps,
  index,
  interaction,
  along,
  aspect,
  overlay,
}: MapPanelProps): VNode {
  const { area, point, dragOrigin } = interaction;
  const request = maps.requests.at(index);
  if (request === undefined)
    return (
      <div class="no-map">
        {maps.errors[""] ? (
          <ErrorMessage message={maps.errors[""]} />
        ) : (
          <p>No map: correct the marked field.</p>
        )}
        {maps.retry && <Button onClick={maps.retry}>Try again</Button>}
      </div>
    );
  const { plan } = request;
  return (
    <MapPlot
      plan={plan}
      map={maps.maps[index]}
      scale={maps.scales[index]}
      aspect={aspect}
      area={area}
      alt={`${plan.versus ? "Difference" : plan.metric.label} over ${plan.x.label} and ${plan.y.label}. Arrow keys move the point; plus and minus zoom; 0 resets the view.`}
    >
      {(x, y) => (
        <>
          {overlay && <AttemptMarks overlay={overlay} x={x} y={y} />}
          {point && (
            <svg class="cursor" aria-hidden="true">
              {dragOrigin ? (
                <path
                  class="selection"
                  d={`M${x(dragOrigin.x)},${y(dragOrigin.y)}H${x(point.x)}V${y(point.y)}H${x(dragOrigin.x)}Z`}
                />
              ) : (
                <path
                  class="slice"
                  d={along === "x" ? `M0,${y(point.y)}H9999` : `M${x(point.x)},0V9999`}
                />
              )}
              <circle cx={x(point.x)} cy={y(point.y)} r={6} />
            </svg>
          )}
        </>
      )}
    </MapPlot>
  );
}

export function ZoomControls(props: { interaction: MapInteraction; hasMap: boolean }): VNode {
  const { interaction, hasMap } = props;
  return (
    <div class="zoom">
      <div class="buttons">
        <Button onClick={() => interaction.zoom(2)} disabled={!hasMap}>
          Zoom in
        </Button>
        <Button onClick={() => interaction.zoom(0.5)} disabled={!hasMap}>
          Zoom out
        </Button>
        <Button onClick={interaction.reset}>Reset</Button>
      </div>
      <p class="note keys">
        <kbd>←↑↓→</kbd> move, finer with <kbd>Shift</kbd> · <kbd>+</kbd> <kbd>−</kbd> zoom ·{" "}
        <kbd>0</kbd> reset
      </p>
    </div>
  );
}
