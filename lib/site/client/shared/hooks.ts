import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";
import { formatUrlState, parseUrlState, type UrlState, type UrlStateOptions } from "./url-state.js";

/** Debounce delay, since browsers rate-limit `history.replaceState`. */
const URL_WRITE_DELAY_MS = 120;

/**
 * String-valued state synchronised with the URL hash. Default values are omitted from the URL.
 * An `isUndoable` change adds a history entry, so that the browser's Back button reverts it.
 */
export function useUrlState<State extends UrlState>(
  defaults: State,
  options?: UrlStateOptions,
): [State, (change: Partial<State>, options?: { isUndoable?: boolean }) => void] {
  const readState = (): State => parseUrlState(location.hash, defaults, options);
  const formatUrl = (value: State): string =>
    location.href.split("#")[0] + formatUrlState(value, defaults);
  const [state, setRenderedState] = useState(readState);
  // Includes the changes that have not been rendered yet.
  const latest = useRef(state);
  const setState = (next: State): void => {
    latest.current = next;
    setRenderedState(next);
  };
  const writeUrl = (): void => history.replaceState(null, "", formatUrl(latest.current));
  useLayoutEffect(() => {
    window.onpopstate = (): void => setState(readState());
  }, []);
  useEffect(() => {
    const timer = setTimeout(writeUrl, URL_WRITE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [state]);
  return [
    state,
    (change, { isUndoable } = {}) => {
      const next = { ...latest.current, ...change };
      if (isUndoable && formatUrl(next) !== formatUrl(latest.current)) {
        writeUrl();
        history.pushState(null, "", formatUrl(next));
      }
      setState(next);
    },
  ];
}

/** The latest result of `useAsync`. While `isStale`, `value` belongs to earlier inputs. */
export interface AsyncResult<Value> {
  value?: Value;
  error?: string;
  isStale: boolean;
}

/** Calls `compute` whenever the JSON of `inputs` changes, and aborts the previous call. */
export function useAsync<Value>(
  compute: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown,
): AsyncResult<Value> {
  const key = JSON.stringify([inputs]);
  const [latest, setLatest] = useState<{ key?: string; value?: Value; error?: string }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    compute(controller.signal).then(
      (value) => controller.signal.aborted || setLatest({ key, value }),
      (error) => controller.signal.aborted || setLatest({ key, error: getErrorMessage(error) }),
    );
    return () => controller.abort();
  }, [key]);
  const isStale = latest.key !== key;
  return { value: latest.value, error: isStale ? undefined : latest.error, isStale };
}

/** Returns a ref, and the current width of its element in CSS pixels. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      requestAnimationFrame(() => setWidth(contentRect.width)),
    );
    if (element.current) observer.observe(element.current);
    setWidth(element.current?.clientWidth ?? 0);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

/** A longer animation plays faster than real time. */
const MAX_PLAYBACK_SECONDS = 4;

/** Returns the playback time (s) in `[0, duration]`. Restarts whenever `replayKey` changes. */
export function usePlayback(duration: number, replayKey: unknown): number {
  const [fraction, setFraction] = useState(1);
  useLayoutEffect(() => {
    if (duration === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return undefined;
    const start = performance.now();
    let frame = 0;
    const renderFrame = (): void => {
      const elapsedFraction =
        (performance.now() - start) / 1000 / Math.min(duration, MAX_PLAYBACK_SECONDS);
      setFraction(Math.min(1, elapsedFraction));
      if (elapsedFraction < 1) frame = requestAnimationFrame(renderFrame);
    };
    renderFrame();
    return () => cancelAnimationFrame(frame);
  }, [duration, replayKey]);
  return fraction * duration;
}
