import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROTOCOLS } from "../../../lib/experiment/protocols.js";
import { formatVariant } from "../../../lib/experiment/variant.js";
import { SEVEN_BALL, type ShotInput, solve, traceShot } from "../../../lib/physics/pool/index.js";
import { shotMap } from "../../../lib/sweep/shot-map.js";
import { resolveTaskSpec } from "../../../lib/tasks/names.js";
import { createTemporaryDirectory, runCli } from "../../support/cli.js";

const INPUT: ShotInput = {
  balls: { cue: [0.5, 0.5] },
  shot: { V: 1, theta: 0, phi: 90, a: 0, b: 0 },
};

test("library functions default to corrected physics", () => {
  // An elastic impact gives 2V / (1 + m/M), and the ball has 0.3 of the stick's mass.
  expect(traceShot(INPUT).stateAt(0).cue.velocity[1]).toBeCloseTo(2 / 1.3, 3);
  expect(solve({ ...SEVEN_BALL, budget: 1 }).physics).toBe("corrected");
  expect(shotMap({ ...SEVEN_BALL, size: [2, 2] }).physics).toBe("corrected");
});

test("shot and solve default to corrected physics", async () => {
  const file = join(createTemporaryDirectory(), "shots.jsonl");
  writeFileSync(file, JSON.stringify(INPUT));
  for (const args of [
    ["shot", "--input", file],
    "solve --ball cue=0.5,1 --ball red=0.4,0.6 --pot red --first --json".split(" "),
  ])
    expect(JSON.parse((await runCli(args)).stdout).physics).toBe("corrected");
});

test.each(Object.keys(PROTOCOLS))("the %s protocol uses paper physics", (protocol) => {
  const spec = resolveTaskSpec("pool", {}, protocol);
  expect(spec).toMatchObject({ physics: "paper" });
  expect(formatVariant(spec, { options: { physics: "paper" }, protocol, plugins: {} })).toBe("");
  expect(formatVariant(spec, { options: { physics: "corrected" }, protocol, plugins: {} })).toBe(
    "physics=corrected",
  );
});
