import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";
import {
  type EvaluateBand,
  evaluatePasses,
  type MapProgress,
  type MapRequest,
} from "./map-passes.js";
import { sweepWorkers } from "./workers.js";

export interface MapState extends MapProgress {
  /** The request that `grid` belongs to. While `isStale`, that is an earlier one. */
  request?: MapRequest;
  isStale: boolean;
  error?: string;
  /** Whether `error` is an `InputError`, which a retry cannot fix. */
  isInputError?: boolean;
}

const EMPTY = { passes: [], fraction: 0 };

/** Evaluates `request` in workers, again whenever its spec or `retryCount` changes. */
export function useMap(request: MapRequest | undefined, retryCount = 0): MapState {
  const key = useMemo(
    () => request && JSON.stringify([request.spec, retryCount]),
    [request, retryCount],
  );
  const [latest, setLatest] = useState<Omit<MapState, "isStale"> & { key?: string }>(EMPTY);
  const sequence = useRef({ started: 0, shown: 0 }).current;
  useLayoutEffect(() => {
    const sequenceNumber = ++sequence.started;
    if (request === undefined) {
      sequence.shown = sequenceNumber;
      setLatest(EMPTY);
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    // A priority that grows with each job interleaves two maps, so a slow one cannot block the other.
    let priority = 0;
    const evaluateBand: EvaluateBand = (...parameters) =>
      sweepWorkers.run((jobs) => jobs.evaluateBand(...parameters), {
        signal,
        priority: priority++,
      });
    let hasFailed = false;
    evaluatePasses(request, evaluateBand, (progress) => {
      // During a slider drag each map is superseded before it returns, so show the newest result.
      if (sequenceNumber < sequence.shown || hasFailed) return;
      sequence.shown = sequenceNumber;
      setLatest({ ...progress, request, key });
    }).catch((error) => {
      if (signal.aborted) return;
      hasFailed = true;
      controller.abort();
      sequence.shown = sequenceNumber;
      const isInputError = error?.name === "InputError";
      setLatest({ ...EMPTY, key, error: getErrorMessage(error), isInputError });
    });
    return () => controller.abort();
  }, [key]);
  if (request === undefined) return { ...EMPTY, isStale: false };
  if (latest.key === key) return { ...latest, isStale: false };
  return { ...EMPTY, grid: latest.grid, request: latest.request, isStale: true };
}
