// Preloaded by .ci/slurm. Blocks the process at its fifth model request, so that the job is always
// killed with its shard unfinished, and writes its PID to the file that BLOCKED_MARKER names.
import { subscribe } from "node:diagnostics_channel";
import { writeFileSync } from "node:fs";

const BLOCKED_REQUEST = 5;
let requestCount = 0;

subscribe("undici:request:create", ({ request }) => {
  if (!request.path.endsWith("/chat/completions") || ++requestCount < BLOCKED_REQUEST) return;
  writeFileSync(process.env.BLOCKED_MARKER, String(process.pid));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
});
