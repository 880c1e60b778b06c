import { expect, test } from "vitest";
import { heatmapsFigure, mapFigure, shotMapFigure } from "../../lib/figures/index.js";
import { shotMap, sweep, sweepMap } from "../../lib/index.js";
import { formatTableCsv, orderColumns } from "../../lib/site/client/report-tables.js";
import { createGridCsv } from "../../lib/site/client/worker/grid-csv.js";
import { createLinkResolver } from "../../lib/site/pages/links.js";
import { explainUnrankedRun } from "../../lib/site/pages/unranked.js";
import { OUTCOMES } from "../../lib/sweep/shot-map.js";

const TABLE = {
  caption: "source: measured · variant: step=0.01",
  header: ["model", "task", "trials", "error (m)", "median"],
  rows: [["=local:a-model-with-a-long-name.gguf", "flat", "50", "12.0 (9.1–15.2)", "8"]],
};

test("a table's CSV includes the caption's labels, and no formula", () => {
  expect(formatTableCsv(TABLE).split("\n")).toEqual([
    "source,variant,model,task,trials,error (m),median",
    `measured,step=0.01,"'=local:a-model-with-a-long-name.gguf",flat,50,12.0 (9.1–15.2),8`,
    "",
  ]);
});

test("on a phone, the result comes before long labels", () => {
  expect(orderColumns(TABLE)).toEqual([1, 2, 3, 4, 0]);
  expect(orderColumns({ header: ["rule", "meaning"], rows: [["a", "b"]] })).toEqual([0, 1]);
});

/** The rows of a grid's CSV, after the JSON round trip of a saved notebook. */
async function readGridRows({ grids: [grid] }) {
  const csv = await (await createGridCsv(JSON.parse(JSON.stringify(grid)))).text();
  return csv
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
}

test("the CSV of a map over other axes has the closed form's landings", async () => {
  const settings = { terrain: "flat", height: 7, velocity: 6 };
  const map = await sweepMap({
    settings,
    x: "restitution",
    y: "gravity",
    metric: "landing",
    size: 3,
  });
  const rows = await readGridRows(mapFigure(map));
  expect(rows).toHaveLength(9);
  for (const [e, gravity, landing] of rows.map((row) => row.map(Number)))
    expect(landing).toBeCloseTo(6 * Math.sqrt(14 / gravity) * (1 + 2 * e ** 2 + 2 * e ** 4), 6);
});

test.for([undefined, 4])(
  "the CSV of a map with %s hexagons has the plotted values",
  async (hexagons) => {
    const setup = { terrain: "sine", engine: "pymunk", step: 0.1 };
    const maps = [
      { setup, sweep: await sweep({ ...setup, size: 12, heights: [3, 9], velocities: [4, 12] }) },
    ];
    const figure = heatmapsFigure(maps, { target: 30, hexagons });
    const plotted = figure.data.find(({ type }) => type === "heatmap").z.flat();
    const values = (await readGridRows(figure)).map((row) =>
      row.at(-1) === "" ? 100 : Math.min(100, row.at(-1)),
    );
    expect(values).toEqual(plotted.map((value) => expect.closeTo(value, 2)));
  },
);

test("a map whose setup does not give its sweep has no CSV", async () => {
  const maps = [{ setup: { terrain: "sine" }, sweep: await sweep({ terrain: "flat", size: 60 }) }];
  await expect(readGridRows(heatmapsFigure(maps))).rejects.toThrow("does not give the plotted map");
});

test("the CSV of a shot map has every shot", async () => {
  const map = shotMap({
    balls: { cue: [0.5, 0.5], red: [0.6, 0.7] },
    goal: { pot: [{ ball: "red", pocket: "rt" }] },
    size: [36, 4],
  });
  expect(await readGridRows(shotMapFigure(map))).toEqual(
    map.V.flatMap((V, row) =>
      map.phi.map((phi, column) => [`${phi}`, `${V}`, OUTCOMES[map.outcomes[row][column]]]),
    ),
  );
});

test("links resolve to the site's pages, with GitHub's or Jupyter's anchors", () => {
  const sitePaths = new Map([
    ["docs/pool.md", "manual/pool.html"],
    ["notebooks/my run.ipynb", "report/my run.html"],
  ]);
  const resolveLink = createLinkResolver(sitePaths, "notebooks/claims.ipynb", "../");
  expect(resolveLink("../docs/pool.md#goals")).toBe("../manual/pool.html#goals");
  expect(resolveLink("my%20run.ipynb#The-paper's-models?")).toBe(
    "../report/my%20run.html#the-papers-models",
  );
  expect(resolveLink("../package.json")).toBeUndefined();
});

test.for([
  ["sine", "", "none of the tasks"],
  ["pool", "", "needs the first 20 trials"],
  ["pool", "physics=corrected", "its settings differ from the standard ones (physics=corrected)"],
  ["flat-varied", "step=0.01 stop=any-done", "an earlier version"],
])("an unranked run of %s with variant '%s' is explained", ([task, variant, expected]) => {
  expect(
    explainUnrankedRun({ cells: [{ label: { task, variant, source: "measured" } }] }),
  ).toContain(expected);
});
