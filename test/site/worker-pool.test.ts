import { expose } from "comlink";
import { expect, onTestFinished, test, vi } from "vitest";
import { WorkerPool } from "../../lib/site/client/shared/worker-pool.js";

/** A pool of one mock worker, which serves its API through a real MessageChannel. */
function createPool() {
  const calls = [];
  const workers = [];
  const api = {
    record: (name) => calls.push(name),
    fail: () => Promise.reject(new Error("Job failed.")),
    hang: () => new Promise(() => calls.push("hang")),
  };
  const pool = new WorkerPool(1, async () => {
    const { port1, port2 } = new MessageChannel();
    onTestFinished(() => port1.close());
    expose(api, port2);
    workers.push(Object.assign(port1, { terminate: vi.fn() }));
    return port1;
  });
  return { pool, calls, workers };
}

test("queued jobs run by priority, then in submission order", async () => {
  const { pool, calls } = createPool();
  const priorities = { first: 9, low: 2, high: 0, tied: 2 };
  await Promise.all(
    Object.entries(priorities).map(([name, priority]) =>
      pool.run((api) => api.record(name), { priority }),
    ),
  );
  expect(calls).toEqual(["first", "high", "low", "tied"]);
});

test("a job cancelled before it starts is rejected and never runs", async () => {
  const { pool, calls } = createPool();
  const controller = new AbortController();
  const job = pool.run((api) => api.record("cancelled"), { signal: controller.signal });
  controller.abort(new Error("Cancelled."));
  await expect(job).rejects.toThrow("Cancelled.");
  await pool.run((api) => api.record("next"));
  expect(calls).toEqual(["next"]);
});

test("a job's error reaches the caller, and the worker is reused", async () => {
  const { pool, workers } = createPool();
  await expect(pool.run((api) => api.fail())).rejects.toThrow("Job failed.");
  expect(await pool.run((api) => api.record("next"))).toBe(1);
  expect(workers).toHaveLength(1);
});

test("a worker whose cancelled job does not finish is terminated and replaced", async () => {
  const { pool, calls, workers } = createPool();
  const controller = new AbortController();
  const job = pool.run((api) => api.hang(), { signal: controller.signal });
  await expect.poll(() => calls).toEqual(["hang"]);
  controller.abort(new Error("Cancelled."));
  await expect(job).rejects.toThrow("Cancelled.");
  await pool.run((api) => api.record("next"));
  expect(workers.map(({ terminate }) => terminate.mock.calls.length)).toEqual([1, 0]);
});
