import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isExecutableCell, parseNotebook, serializeNotebook } from "../../lib/notebook/ipynb.js";

const parseCells = (cells) => parseNotebook(JSON.stringify({ cells }), "draft.ipynb");

test.each(readdirSync("notebooks").filter((file) => file.endsWith(".ipynb")))(
  "%s has the same content after parsing and serialization",
  (file) => {
    const json = readFileSync(`notebooks/${file}`, "utf8");
    expect(JSON.parse(serializeNotebook(parseNotebook(json, file)))).toEqual(JSON.parse(json));
  },
);

test("parses all four output types, and joins line arrays except in JSON data", () => {
  const error = { output_type: "error", ename: "Error", evalue: "x", traceback: ["a", "b"] };
  const outputs = [
    { output_type: "stream", name: "stdout", text: ["a\n", "b"] },
    { output_type: "display_data", data: { "text/html": ["<p>", "a"], "application/json": ["a"] } },
    { output_type: "execute_result", execution_count: 1, data: { "text/plain": "2" } },
    error,
  ];
  const [cell] = parseCells([{ cell_type: "code", source: ["1 +\n", "1"], outputs }]).cells;
  expect(cell).toMatchObject({
    source: "1 +\n1",
    outputs: [
      { text: "a\nb" },
      { data: { "text/html": "<p>a", "application/json": ["a"] } },
      { data: { "text/plain": "2" } },
      error,
    ],
  });
});

test("a parse error names the file and the field", () => {
  expect(() => parseCells([{ cell_type: "code", source: 1 }])).toThrow(
    /draft.ipynb is not a Jupyter notebook.*cells\[0\].source/s,
  );
});

test("serialization replaces missing and duplicate cell ids, and keeps the others", () => {
  const cells = ["a", "a", undefined, "cell-2"].map((id) => ({ cell_type: "raw", source: "", id }));
  const saved = JSON.parse(serializeNotebook(parseCells(cells)));
  expect(saved.cells.map(({ id }) => id)).toEqual(["a", "cell-6", "cell-3", "cell-2"]);
});

test("only non-blank code cells without the skip-execution tag are executable", () => {
  const { cells } = parseCells([
    { cell_type: "code", source: "1", metadata: { tags: ["parameters"] } },
    { cell_type: "code", source: "1", metadata: { tags: ["skip-execution"] } },
    { cell_type: "code", source: " \n" },
    { cell_type: "markdown", source: "1" },
  ]);
  expect(cells.map(isExecutableCell)).toEqual([true, false, false, false]);
});
