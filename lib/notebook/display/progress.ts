import { escapeHtml } from "../../core/escape.js";
import { addInterruptListener, getCellPublisher } from "../host/index.js";

export interface JobContext {
  /** Aborted when the cell is interrupted. */
  signal: AbortSignal;
  /** `unit` names the items counted, such as `trials`. */
  onProgress: (done: number, total: number, unit?: string) => void;
}

/** The minimum time between two updates of a progress bar. */
const REDRAW_INTERVAL_MS = 100;

/** Runs `job` with a progress bar, which is updated in place and removed when `job` settles. */
export async function withProgress<Result>(
  label: string,
  job: (context: JobContext) => Result | Promise<Result>,
): Promise<Result> {
  const publish = getCellPublisher();
  // `crypto.randomUUID` requires a secure context, which the site's sandbox is not.
  const transient = { display_id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const renderBar = (attributes: string, countLabel: string): Record<string, string> => ({
    "text/html": `<label>${escapeHtml(label)} <progress${attributes}></progress>${countLabel}</label>`,
  });
  let lastDrawTime = -Infinity;
  function onProgress(done: number, total: number, unit = ""): void {
    if (performance.now() - lastDrawTime < REDRAW_INTERVAL_MS) return;
    lastDrawTime = performance.now();
    const data = renderBar(
      ` value="${done}" max="${total}"`,
      escapeHtml(` ${done} of ${total} ${unit}`.trimEnd()),
    );
    publish({ data, transient }, true);
  }

  const controller = new AbortController();
  const removeListener = addInterruptListener(() => controller.abort());
  publish({ data: renderBar("", ""), transient });
  try {
    return await job({ signal: controller.signal, onProgress });
  } finally {
    lastDrawTime = Infinity;
    removeListener();
    publish({ data: {}, transient }, true);
  }
}
