import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  formatShotMapAlt,
  OUTCOME_COLOURS,
  SHOT_MAP_AXIS_TITLES,
} from "../../../../figures/shared/shot-map.js";
import { MAX_V, type Shot } from "../../../../physics/pool/input.js";
import { OUTCOMES, type ShotMap } from "../../../../sweep/shot-map.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import { toPixel } from "../../shared/colours.js";
import { ErrorMessage } from "../../shared/controls.js";
import { useAsync } from "../../shared/hooks.js";
import { Marks, Plot, type PlotMarker } from "../../shared/plot.js";
import { sweepWorkers } from "../../shared/workers.js";

function ShotMapPlot({ map, marks }: { map: ShotMap; marks: PlotMarker[] }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const alt = formatShotMapAlt(map);
  const width = map.phi.length;
  const height = map.V.length;
  useLayoutEffect(() => {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const palette = OUTCOME_COLOURS.map(toPixel);
    for (const [row, outcomes] of map.outcomes.entries())
      pixels.set(
        outcomes.map((outcome) => palette[outcome]),
        (height - 1 - row) * width,
      );
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [map]);
  return (
    <>
      <Plot
        x={{
          title: SHOT_MAP_AXIS_TITLES.x,
          range: [0, 360],
          ticks: [0, 90, 180, 270, 360],
        }}
        y={{ title: SHOT_MAP_AXIS_TITLES.y, range: [0, MAX_V] }}
        aspect={0.7}
        alt={alt}
        backdrop={<canvas ref={canvas} width={width} height={height} />}
      >
        {(x, y) => <Marks marks={marks} x={x} y={y} />}
      </Plot>
      <figcaption>
        <p class="legend">
          {OUTCOMES.map((outcome, index) => (
            <span key={outcome}>
              <i class="swatch" style={`background:${OUTCOME_COLOURS[index]}`} />
              {outcome}
            </span>
          ))}
        </p>
        <p>{alt}</p>
      </figcaption>
    </>
  );
}

/** Map of shot outcomes over heading and stick speed, at the elevation and spin of `stroke`. */
export function ShotMapView(props: {
  problem: PoolProblem;
  stroke?: Shot;
  marks: PlotMarker[];
}): VNode {
  const options = { ...props.problem, stroke: props.stroke };
  const coarse = useAsync(
    (signal) =>
      sweepWorkers.run((jobs) => jobs.computeShotMap({ ...options, size: [120, 30] }), { signal }),
    options,
  );
  const fine = useAsync(
    (signal) => sweepWorkers.run((jobs) => jobs.computeShotMap(options), { signal }),
    options,
  );
  const map = fine.isStale ? coarse.value : fine.value;
  return (
    <figure class="map" aria-busy={fine.isStale}>
      <ErrorMessage message={fine.error} />
      {map && <ShotMapPlot map={map} marks={props.marks} />}
    </figure>
  );
}
