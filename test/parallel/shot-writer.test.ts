import fc from "fast-check";
import { expect, test } from "vitest";
import { createRandom } from "../../lib/core/random.js";
import { randomShot, simulateShot } from "../../lib/index.js";
import { writeRoundedNumber } from "../../lib/parallel/byte-writer.js";
import { ShotWriter } from "../../lib/parallel/shot-writer.js";

const roundToNano = (_, value) =>
  typeof value === "number" ? Math.round(value * 1e9) / 1e9 : value;

const EVENT_LIMIT_INPUT = {
  balls: { cue: [0.5, 0.5], red: [0.5, 0.44285] },
  shot: { V: 5, theta: 90, phi: 90, a: 0, b: 0 },
  physics: "paper",
};

test("a rounded number has the text that JSON.stringify gives", () => {
  const bytes = Buffer.alloc(40);
  const view = new DataView(bytes.buffer);
  const nanos = fc.integer({ min: -2000, max: 2 ** 31 - 1 });
  const values = fc.oneof(
    fc.double(),
    fc.tuple(nanos, fc.integer({ min: 0, max: 15 })).map(([count, power]) => count / 10 ** power),
  );
  const examples = [[0], [-0], [1e-6], [9.99e-7], [10], [100], [999.9999999996], [1000]];
  fc.assert(
    fc.property(values, (value) => {
      const text = bytes.toString("utf8", 0, writeRoundedNumber(view, 0, value));
      expect(text).toBe(JSON.stringify(value, roundToNano));
    }),
    { numRuns: 20_000, examples },
  );
});

test("each line is the JSON of its input and its rounded result", () => {
  const random = createRandom("shot-writer");
  const balls = {
    cue: [0.5, 1],
    8: [0.4, 0.6],
    "rød 球": [0.1, 0.1],
    ["𝐀".repeat(32)]: [0.8, 1.5],
  };
  const writer = new ShotWriter();
  let expected = "";
  const shots = Array.from({ length: 200 }, () => randomShot(random));
  const inputs = [...shots, { ...shots[0], V: 0 }].map((shot) => ({
    balls,
    shot,
    physics: "corrected",
  }));
  for (const input of [...inputs, EVENT_LIMIT_INPUT]) {
    const result = simulateShot(input);
    writer.writeShot(input, JSON.stringify({ balls: input.balls, shot: input.shot }));
    const rounded = JSON.parse(JSON.stringify(result, roundToNano));
    expected += `${JSON.stringify({ ...input, ...rounded })}\n`;
  }
  expect(() => writer.writeShot({ balls: {}, shot: shots[0], physics: "paper" }, "{}")).toThrow(
    "cue",
  );
  expect(expected).toContain('"type":"pocket"');
  expect(expected).toContain('"ended":"event-limit"');
  expect(Buffer.from(expected).equals(writer.takeBytes())).toBe(true);
  expect(writer.takeBytes()).toHaveLength(0);
});
