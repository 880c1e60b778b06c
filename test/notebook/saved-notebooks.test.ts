import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory, ROOT, runCli } from "../support/cli.js";
import {
  computeFlatVelocity,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";
import { readJson } from "../support/notebook.js";

const TIMEOUT_MS = 240_000;

/** Returns a notebook's Markdown and HTML outputs, concatenated. */
const readTextOutputs = (path) =>
  readJson(path)
    .cells.flatMap(({ outputs = [] }) => outputs)
    .flatMap(({ data = {} }) => data["text/markdown"] ?? data["text/html"] ?? [])
    .join("");

function respondIrregularly(request) {
  if (request.seed % 4 === 0) return "<script>alert(1)</script> No idea.";
  if (!request.messages[0].content.includes("pool")) return respondWithSeededHits(request);
  if (request.schema.properties.pot) return '{"pot": [{"ball": "7", "pocket": "any"}]}';
  return JSON.stringify({ V: 1, theta: 0, phi: request.seed % 360, a: 0, b: 0 });
}

test(
  "the notebooks render user runs with unusual names, settings and replies",
  async () => {
    const runs = createTemporaryDirectory();
    const out = createTemporaryDirectory();
    const createModel = (name) => ({
      name,
      complete: async (request) => ({ text: respondIrregularly(request) }),
    });
    await runWithMockModel(respondIrregularly, {
      out: join(runs, "my pool"),
      model: createModel("<i>odd</i> $1"),
      protocol: "released",
      tasks: ["pool", "seven-ball"],
      methods: ["planner", "cot"],
      physics: "corrected",
    });
    await runWithMockModel(respondIrregularly, {
      out: join(runs, "throws"),
      tasks: ["difficulty-4"],
      target: 30,
      trials: 2,
    });
    await runWithMockModel(respondIrregularly, {
      out: join(runs, "solver"),
      methods: ["secant"],
      model: undefined,
    });

    const names = ["table-2-pool", "figure-5-shot", "claims", "walkthrough"];
    const { code, stderr } = await runCli(["reproduce", ...names, "--runs", runs, "--out", out]);
    expect({ code, stderr }).toMatchObject({ code: 0 });
    const pages = names.map((name) => readTextOutputs(join(out, "notebooks", `${name}.ipynb`)));
    for (const page of pages) expect(page).not.toMatch(/NaN|<script|<i>odd|SmolLM/);
    const [pool, shot, claims, walkthrough] = pages;
    expect(pool).toMatch(/odd.*physics=corrected.*planner.*\n/s);
    expect(shot).toContain("model, answer 1");
    expect(claims).toContain("my pool, throws");
    expect(walkthrough).toContain("difficulty-4");
    expect(walkthrough.match(/Not answered yet/g)).toHaveLength(5);
    expect(existsSync(join(out, "figures", "table-2-pool.png"))).toBe(true);
  },
  TIMEOUT_MS,
);

test(
  "the walkthrough accepts correct answers and every success in the tooltip, and rejects wrong answers",
  async () => {
    const buildPlayerSource = (velocity) =>
      `(h) => ({ velocity: ${velocity}, height: h.length ? h[0].height * (50 / h[0].landing) ** 2 : 3 })`;
    const answers = [
      ["10.1", "20"],
      [`${computeFlatVelocity(50, 5)}`, "10"],
      ["{ height: 10, velocity: 15.6 }", "{ height: -5, velocity: 1 }"],
      [buildPlayerSource(8), buildPlayerSource(9)],
      ["258.5", "256"],
    ];
    const cells = readJson(join(ROOT, "notebooks", "walkthrough.ipynb")).cells.flatMap((cell) => {
      if (cell.cell_type !== "code") return [];
      // Rendering is slow, and grading does not need it.
      const source = cell.source.join("").replace(/^await showFigure.*/m, "");
      if (!source.includes("= undefined")) return source;
      return answers.shift().map((answer) => source.replace("= undefined", `= ${answer}`));
    });
    // Submit every success of the sine map, rounded to one decimal as its tooltip shows it.
    cells.push(`const [trace] = heatmapsFigure([maps[2]], aim).data.filter(({ type }) => type === "heatmap");
      const { z, x0, dx, y0, dy } = trace as { z: number[][]; x0: number; dx: number; y0: number; dy: number };
      const grades = z.flatMap((errors, row) => errors.flatMap((error, column) => error === null || error > 1 ? [] :
        checkThrow("sine", { height: +(y0 + row * dy).toFixed(1), velocity: +(x0 + column * dx).toFixed(1) })[0]));
      showMarkdown\`accepted \${grades.filter(Boolean).length} of \${grades.length};\``);
    const path = join(createTemporaryDirectory(), "answered.ipynb");
    writeFileSync(
      path,
      JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) }),
    );
    expect(await runCli(["reproduce", path])).toMatchObject({ code: 0 });
    expect(readTextOutputs(path).match(/[✓✗]/g).join("")).toBe("✓✗".repeat(5));
    expect(readTextOutputs(path)).toMatch(/accepted (\d{3,}) of \1;/);
  },
  TIMEOUT_MS,
);
