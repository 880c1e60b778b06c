import { expect, test, vi } from "vitest";
import { enableResultSharing, shareResult } from "../../lib/core/shared-results.js";

test("a result is recomputed until sharing is enabled, and is then computed once and frozen", async () => {
  const computeRows = vi.fn(() => [{ errors: [1, 2] }]);
  shareResult(["rows"], computeRows)[0].errors.push(3);
  expect(shareResult(["rows"], computeRows)).toEqual([{ errors: [1, 2] }]);
  expect(computeRows).toHaveBeenCalledTimes(2);

  enableResultSharing();
  const rows = shareResult(["rows"], computeRows);
  expect(shareResult(["rows"], computeRows)).toBe(rows);
  expect(computeRows).toHaveBeenCalledTimes(3);
  expect(() => rows[0].errors.push(3)).toThrow(TypeError);
  const awaitedRows = await shareResult(["async rows"], async () => computeRows());
  expect(() => awaitedRows[0].errors.reverse()).toThrow(TypeError);
});

test("keys that differ only in a function or a non-finite number are distinct", () => {
  enableResultSharing();
  const inputs = [Math.sin, Math.cos, Infinity, -Infinity, Number.NaN, null];
  const indices = inputs.map((input, index) => shareResult([{ input }], () => index));
  expect(indices).toEqual([...inputs.keys()]);
  expect(shareResult([{ input: Math.cos }], () => -1)).toBe(1);
});
