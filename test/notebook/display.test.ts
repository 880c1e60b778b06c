import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { build } from "esbuild";
import { JSDOM } from "jsdom";
import { expect, onTestFinished, test, vi } from "vitest";
import { Kernel } from "../../lib/notebook/execute/kernel-client.js";
import { createTemporaryDirectory, runCli } from "../support/cli.js";
import { getOutputs, writeDraftNotebook } from "../support/notebook.js";

const IMPORTS = `import { showFigure, showMarkdown, showTable, withProgress } from "simlm/notebook"`;

test("a figure is displayed and saved, a progress bar is not saved, and a rerun is byte-identical", async () => {
  const path = writeDraftNotebook([
    IMPORTS,
    `await withProgress("Counting", ({ onProgress }) => onProgress(1, 2))`,
    `const z = Array.from({ length: 400 }, (_, y) => Array.from({ length: 400 }, (_, x) => x + 1000 * y));
     const data = [{ type: "heatmap" as const, z, dx: 1, dy: 1 }];
     await showFigure({ data, layout: {}, width: 300, height: 200, alt: "A ramp", rows: [{ a: 1 }] }, "ramp")`,
  ]);
  const figuresDirectory = join(dirname(path), "figures");
  const readOutputFiles = () =>
    [path, ...readdirSync(figuresDirectory).map((file) => join(figuresDirectory, file))].map(
      (file) => readFileSync(file, "base64"),
    );

  const [, bar, [{ data }]] = await getOutputs(path);
  expect(bar).toEqual([]);
  expect(readdirSync(figuresDirectory).sort()).toEqual(["ramp.csv", "ramp.png", "ramp.svg"]);
  expect(Buffer.from(data["image/png"], "base64").readUInt32BE(16)).toBe(300);
  const [{ z, dx }] = data["application/vnd.plotly.v1+json"].data;
  expect([z.shape, dx]).toEqual(["200,200", 2]);
  expect(Buffer.from(z.bdata, "base64").readFloatLE(4 * (3 * 200 + 5))).toBe(6010);

  const first = readOutputFiles();
  await getOutputs(path);
  expect(readOutputFiles()).toEqual(first);
});

test("markup in values is escaped in tables and Markdown", async () => {
  const text = "<img src=x> *a* [b](c) $x$ \\(y\\) &lt; http://e.org";
  const [, [table], [markdownOutput]] = await getOutputs(
    writeDraftNotebook([
      `${IMPORTS}; const text = ${JSON.stringify(text)}`,
      "showTable([{ [text]: text, n: 2 / 3 }, { n: 123456 }])",
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a cell's source
      "showMarkdown`**${text}** ${-1.23456}`",
    ]),
  );
  const page = JSDOM.fragment(table.data["text/html"].join(""));
  const cells = [...page.querySelectorAll("th, td")].map((cell) => cell.textContent);
  expect(cells).toEqual([text, "n", text, "0.6667", "–", "123456"]);
  const [markdown] = markdownOutput.data["text/markdown"];
  expect(JSDOM.fragment(markdown).textContent).toBe(`**${text}** -1.235`);
  expect(markdown.slice(2, -9)).not.toMatch(/<img|[*[$\\]|:\/\//);
});

test("an interrupt aborts the signal of withProgress, without killing the kernel", async () => {
  const path = writeDraftNotebook([
    `${IMPORTS}; import * as fs from "node:fs"`,
    `await withProgress("Waiting", ({ signal }) => new Promise(() => {
       signal.addEventListener("abort", () => fs.writeFileSync("aborted", ""));
       setTimeout(() => process.kill(process.pid, "SIGINT"), 10);
     }))`,
  ]);
  expect((await runCli(["reproduce", path])).stderr).toContain("Error: Interrupted");
  expect(readdirSync(dirname(path))).toContain("aborted");
});

test("an interrupt cancels parallel jobs that have no signal, but not those of later cells", async () => {
  const directory = createTemporaryDirectory();
  const kernel = new Kernel();
  onTestFinished(() => kernel.kill());
  await kernel.start(directory, process.env);
  const { content } = await kernel.execute(`import * as fs from "node:fs";
    import { countRandomShots, SEVEN_BALL, sweep } from "simlm";
    setTimeout(() => process.kill(process.pid, "SIGINT"));
    const outcomes = await Promise.allSettled([
      sweep({ terrain: "sine", size: 5000, threads: 2 }),
      countRandomShots({ ...SEVEN_BALL, shots: 2e9, threads: 2 }),
    ]);
    fs.writeFileSync("outcomes", outcomes.map((outcome) => "reason" in outcome && outcome.reason.message).join());`);
  expect(content.status).toBe("error");
  await vi.waitFor(
    () => expect(readFileSync(join(directory, "outcomes"), "utf8")).toBe("Interrupted,Interrupted"),
    60_000,
  );
  // tslab aborts requests that arrive within 200 ms of a failure.
  await setTimeout(300);
  const reply = await kernel.execute(
    `import { sweep } from "simlm"; await sweep({ terrain: "flat", size: 2 })`,
  );
  expect(reply.content.status).toBe("ok");
});

test("without its host module, simlm/notebook bundles for a browser", async () => {
  const { metafile } = await build({
    entryPoints: ["lib/notebook/index.ts", "lib/notebook/ipynb.ts"],
    external: ["*/host/index.js"],
    platform: "browser",
    format: "esm",
    bundle: true,
    metafile: true,
    write: false,
    outdir: "unused",
  });
  expect(Object.keys(metafile.inputs)).toContain("lib/notebook/display/show-figure.ts");
});

test("showTranscript displays tool calls and their results as text", async () => {
  const toolCalls = [{ name: "simulate", arguments: "<i>" }];
  const attempts = [
    { sent: [], reply: { text: "", toolCalls }, toolResults: [{ fault: "Invalid." }] },
    { sent: [{ role: "tool", content: "Invalid." }], reply: { text: "Done." } },
  ];
  const path = writeDraftNotebook([
    `import { showTranscript } from "simlm/notebook"; showTranscript({ attempts: ${JSON.stringify(attempts)} })`,
  ]);
  const [[{ data }]] = await getOutputs(path);
  const { children } = JSDOM.fragment([data["text/html"]].flat().join(""));
  expect([...children].map(({ textContent }) => textContent)).toEqual([
    "model, tool callssimulate(<i>)",
    "tool resultInvalid.",
    "model, answer 1Done.",
  ]);
});
