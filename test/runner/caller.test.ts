import { expect, test, vi } from "vitest";
import { Caller, RunStoppedError } from "../../lib/runner/caller.js";
import { CallError } from "../../lib/trial/model.js";

const REPLY = { text: "reply" };

function createCaller(sendRequest, options = {}) {
  const delays = [];
  const controller = new AbortController();
  const caller = new Caller(sendRequest, {
    concurrency: 8,
    retries: 3,
    stopSignal: controller.signal,
    onFailure: (_, delaySeconds) => delays.push(delaySeconds),
    ...options,
  });
  return { caller, delays, controller };
}

test("the delay doubles from Retry-After, until no retry remains", async () => {
  const sendRequest = vi.fn().mockRejectedValue(new CallError("Busy.", "transient", 0.001));
  const { caller, delays } = createCaller(sendRequest);
  await expect(caller.call({})).rejects.toThrow("Busy.");
  expect(sendRequest).toHaveBeenCalledTimes(4);
  expect(delays).toEqual([0.001, 0.002, 0.004, undefined]);
});

test.each([
  new CallError("Bad key.", "fatal"),
  new CallError("Later.", "rate-limit", 901),
  new Error("Plugin bug."),
])("%s is not retried", async (error) => {
  const sendRequest = vi.fn().mockRejectedValue(error);
  await expect(createCaller(sendRequest).caller.call({})).rejects.toThrow(error.message);
  expect(sendRequest).toHaveBeenCalledTimes(1);
});

test("concurrent rate-limit errors halve the concurrency once", async () => {
  const sendRequest = vi.fn().mockResolvedValue(REPLY);
  for (const _ of [1, 2, 3])
    sendRequest.mockRejectedValueOnce(new CallError("Slow down.", "rate-limit", 0.001));
  const { caller } = createCaller(sendRequest);
  expect(await Promise.all([1, 2, 3].map(() => caller.call({})))).toEqual([REPLY, REPLY, REPLY]);
  expect(caller.concurrency).toBe(4);
});

test("a stop cancels a retry delay", async () => {
  const sendRequest = vi.fn().mockRejectedValue(new CallError("Busy.", "transient", 600));
  const { caller, controller } = createCaller(sendRequest, { onFailure: () => controller.abort() });
  await expect(caller.call({})).rejects.toThrow(RunStoppedError);
  expect(sendRequest).toHaveBeenCalledTimes(1);
});
