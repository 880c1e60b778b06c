import { useMemo, useState } from "preact/hooks";
import type { MapScale } from "../../../figures/shared/map-scale.js";
import type { MapRequest } from "../shared/map-passes.js";
import { useMapScale } from "../shared/map-plot.js";
import { type MapState, useMap } from "../shared/use-map.js";
import type { ExplorerConfig } from "./config.js";
import { createDifferenceRequest, subtractMaps } from "./difference.js";
import type { FieldErrors } from "./field-reader.js";
import type { ExplorerState } from "./state.js";
import { SYSTEM_READERS } from "./systems/readers.js";

/** Each array has the first map and, under Compare, the second and the difference. */
export interface MapResults {
  /** Empty if there is any error. */
  requests: MapRequest[];
  maps: MapState[];
  scales: (MapScale | undefined)[];
  /** The config's errors, and those that the workers found. */
  errors: FieldErrors;
  /** Set if a worker failed for a reason other than the input. */
  retry?(): void;
}

/** Evaluates the maps of `config`. Two compared maps share one colour scale. */
export function useMaps(state: ExplorerState, config: ExplorerConfig): MapResults {
  const [retryCount, setRetryCount] = useState(0);
  const first = useMap(config.requests.at(0), retryCount);
  const second = useMap(config.requests.at(1), retryCount);
  const requests = useMemo(() => {
    const [base, other] = config.requests;
    return other ? [base, other, createDifferenceRequest(base, other)] : config.requests;
  }, [config]);
  const difference = useMemo(
    () => requests.at(2) && subtractMaps(requests[2], first, second),
    [first.passes, second.passes, first.fraction, second.fraction],
  );
  // A stale grid may have another metric, whose values the current scale cannot colour.
  const metricName = (first.request ?? second.request)?.plan.metric.name;
  const comparable =
    second.request?.plan.metric.name === metricName ? second : { ...second, grid: undefined };
  const scale = useMapScale([first, comparable]);
  const differenceScale = useMapScale(difference ? [difference] : []);
  const errors = { ...config.errors };
  for (const [index, { error, isInputError }] of [first, second].entries()) {
    if (error === undefined) continue;
    const key = SYSTEM_READERS[config.system].getGeometryKey(state, config.variants[index].side);
    errors[isInputError ? key : ""] = error;
  }
  const canRetry = [first, second].some(({ error, isInputError }) => error && !isInputError);
  return {
    requests: first.error || second.error ? [] : requests,
    maps: difference ? [first, comparable, difference] : [first],
    scales: [scale, scale, differenceScale],
    errors,
    retry: canRetry ? () => setRetryCount(retryCount + 1) : undefined,
  };
}
