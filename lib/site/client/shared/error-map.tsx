import type { ComponentProps, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { BounceSetup } from "../../../physics/bounce/setup.js";
import type { Aim } from "../../../sweep/aim.js";
import { ErrorMessage } from "./controls.js";
import { planWithoutContext } from "./map-grid.js";
import { MapPlot, useMapScale } from "./map-plot.js";
import { useMap } from "./use-map.js";

type ErrorMapProps = Pick<ComponentProps<typeof MapPlot>, "alt" | "children"> & {
  setup: BounceSetup;
  aim: Required<Aim>;
};

/** The paper's map: the error of each throw over velocity and height. */
export function ErrorMap({ setup, aim, ...plot }: ErrorMapProps): VNode {
  const spec = { settings: { ...setup, ...aim } };
  const request = useMemo(() => ({ spec, plan: planWithoutContext(spec) }), [JSON.stringify(spec)]);
  const map = useMap(request);
  const scale = useMapScale([map]);
  if (map.error) return <ErrorMessage message={map.error} />;
  return <MapPlot plan={request.plan} map={map} scale={scale} aspect={1} {...plot} />;
}
