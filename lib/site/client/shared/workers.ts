import { FILES } from "../../urls.js";
import type { Jobs } from "../worker/jobs.js";
import { loadScript } from "./load.js";
import { WorkerPool } from "./worker-pool.js";

const MAX_SWEEP_WORKERS = 8;

let scriptUrl: Promise<string> | undefined;

/** Browsers refuse worker files under `file://`, so the script is loaded into a Blob. */
async function startWorker(): Promise<Worker> {
  scriptUrl ??= loadScript<string>(FILES.worker).then(
    (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" })),
    (error) => {
      // A failure is not cached, so that the next job loads the script again.
      scriptUrl = undefined;
      throw error;
    },
  );
  return new Worker(await scriptUrl);
}

export const sweepWorkers = new WorkerPool<Jobs>(
  Math.min(navigator.hardwareConcurrency, MAX_SWEEP_WORKERS),
  startWorker,
);
/** Runs all other jobs, so that a single throw is never queued behind a sweep. */
export const generalWorker = new WorkerPool<Jobs>(1, startWorker);
