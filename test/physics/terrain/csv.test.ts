import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCsv, toCsv } from "../../../lib/core/csv.js";
import { terrainFromCsv } from "../../../lib/physics/terrain/points.js";
import { ROOT } from "../../support/cli.js";

test.each([
  ["clean", "x,y\n-1.5,0.25\n1200.5,-3\n"],
  ["semicolons and decimal commas", "x;y\n-1,5;0,25\n1200,5;-3\n"],
  ["tabs and decimal commas", "x\ty\n-1,5\t0,25\n1200,5\t-3"],
  ["quoted decimal commas", 'x,y\n"-1,5","0,25"\n"1.200,5",-3'],
  ["thousands separators", 'x,y\n-1.5,0.25\n"1,200.5",-3'],
  ["spaces between thousands", "x;y\n-1,5;0,25\n1\u00a0200,5;-3"],
  ["a byte-order mark and CRLF", '\ufeff"x","y"\r\n-1.5,0.25\r\n1200.5,-3\r\n'],
  ["a title and empty rows", "My hill; surveyed, roughly\n,\nx,y\n\n-1.5,0.25\n , \n1200.5,-3\n\n"],
  ["case, units and spaces", " X (m) , Y [m]\n -1.5 , 0.25 \n1.2005E+3, −3"],
  ["spaces before quotes", 'x, y\n"-1.5", "0.25"\n"1200.5", "-3"'],
  ["other columns and order", 'note,y,x,\n"a, ""b""",0.25,-1.5,\n,-3,1200.5,'],
  ["no header", "-1.5,0.25\n1200.5,-3"],
  ["no header and decimal commas", "-1,5;0,25\n1200,5;-3"],
  ["NumPy's savetxt", "# x y\n-1.5e+00 2.5e-01\n1.2005e+03 -3.0e+00\n"],
  ["CR and mixed line endings", "x,y\r-1.5,0.25\r\n\n1200.5,-3\r"],
  [
    "a quoted delimiter after a space",
    'id, note, n, x, y, z\n1, "a, b", 7, -1.5, 0.25\n2, c, 8, 1200.5, -3',
  ],
  ["a title with unbalanced quotes", '"North" slope\n"draft\nx,y\n-1.5,0.25\n1200.5,-3'],
  ["a line break and a quote in cells", 'x,y,"long\nnote"\n-1.5,0.25,5" step\n1200.5,-3,"a\n# b"'],
  ["comments", "# y, x\nx,y\n-1.5,0.25\n  # it's \"steep\n#7,7\n1200.5,-3"],
  ["comments and no header", "# survey 2\n-1.5,0.25\n#7,7\n1200.5,-3"],
  ["IDs that start with #", "#,x,y\n#1,-1.5,0.25\n# note\n#2,1200.5,-3"],
  ["a row of units", "x,y\nm,[m]\n-1.5,0.25\n1200.5,-3"],
  ["aligned columns", " x (m)  y (m)\n  -1.5   0.25\n1200.5     -3  \n"],
  ["aligned columns and no header", "  -1.5   0.25\n1200.5     -3\n"],
  ["an unnamed index column and tabs", "\tx\ty\n0\t-1.5\t0.25\n1\t1200.5\t-3"],
  ["an unnamed index column and spaces", " x y\n0 -1.5 0.25\n1 1200.5 -3"],
  ["semicolons and decimal points", "x;y\n-1.500;0.250\n1200.500;-3.000"],
])("reads %s", (_, csv) => {
  expect(terrainFromCsv(csv)).toEqual({ kind: "points", x: [-1.5, 1200.5], y: [0.25, -3] });
});

test.each([
  ["", /No header row names the columns x, y/],
  ["x (cm),y\n0,1\n1,1", /No header row/],
  ["x,y,X\n0,1,2", /Row 1 has two columns named "x"/],
  ["title\n\nx,y\n0,1\n1,", /Row 5: y is empty/],
  ["x,y\n0,1\n1,n/a", /Row 3: y "n\/a" is not a finite number/],
  ["x,y\n0,1\n0x10,1", /Row 3: x "0x10"/],
  ["x,y\n0,1\n1,5,2,5", /Row 3 has 4 cells, but the table has 2 columns/],
  ['x,y\n0,1\n"1,200",2', /Row 3: x "1,200" is ambiguous: its comma/],
  ["x;y\n0,5;1\n1.200;2", /Row 2: x "0,5" has a decimal comma. Row 3: x "1.200" has a point/],
  ['x,y\n0,1\n"1,2\n3,4', /Row 3 has a stray or unclosed quote/],
  ['x,y\n0,1\n"1"2,2\n3,4', /Row 3 has a stray or unclosed quote/],
  ["x;y\n0;1\n2.000;2", /Row 3: x "2.000" is ambiguous: its point/],
  ["x,y\nm,cm\n0,1\n1,1", /Row 2: x "m" is not a finite number/],
  ["0,1\n-5,0\n5,0", /Row 1 is ambiguous/],
  ["x,y\n0,1\n#N/A,2\n3,4", /Row 3: x "#N\/A" is not a finite number/],
  ['x,y,note\r\n0,1,"a\r\nb"\r\n# comment\r\n\r\n1,?', /Row 5: y "\?"/],
  ["  x   y   z\n  0   1   2\n 10       3", /Row 3 has 2 cells, but the table has 3 columns/],
])("rejects %j", (csv, message) => expect(() => terrainFromCsv(csv)).toThrow(message));

test("a first row of 0,1 is a point when the terrain needs it to span x = 0", () => {
  expect(terrainFromCsv("0,1\n5,2")).toEqual({ kind: "points", x: [0, 5], y: [1, 2] });
});

test("an empty cell of a required text column is an error", () => {
  expect(() => readCsv("name,x\n,1", { text: ["name"], numbers: ["x"] })).toThrow(
    "Row 2: name is empty",
  );
});

test("readCsv inverts toCsv", () => {
  const unit = fc.constantFrom(...'a1,;"#=- \n\r\té');
  const name = fc
    .string({ unit })
    .map((text) => text.trim())
    .filter(Boolean);
  const row = fc.record({ value: fc.double({ noNaN: true, min: 1e-300, max: 1e300 }), name });
  const property = fc.property(fc.array(row), (rows) => {
    const csv = toCsv(rows, ["value", "name"]);
    expect(readCsv(csv, { text: ["name"], numbers: ["value"] })).toMatchObject({
      text: { name: rows.map(({ name }) => name) },
      numbers: { value: rows.map(({ value }) => value) },
    });
  });
  fc.assert(property, { seed: 1 });
});

test("toCsv writes booleans and arrays as text, and null as an empty cell", () => {
  expect(toCsv([{ a: true, b: false, c: null, d: ["=x", 2] }])).toBe(
    `a,b,c,d\ntrue,false,,"'=x,2"\n`,
  );
});

test("the browser bundle reads and writes CSV without Node's globals", async () => {
  const contents = `
    import { readCsv, toCsv } from "./lib/core/csv.ts";
    globalThis.result = readCsv(toCsv([{ name: "é, b", x: 2 }]), { text: ["name"], numbers: ["x"] });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: "browser",
    write: false,
  });
  const page = { result: undefined, TextEncoder, setTimeout };
  runInNewContext(outputFiles[0].text, page);
  expect(page.result).toMatchObject({ text: { name: ["é, b"] }, numbers: { x: [2] } });
});

test("toCsv escapes formulas but not negative numbers", () => {
  const rows = [
    { name: "=1+1", value: -2.5 },
    { name: "-x/9", value: "-2.500000" },
    { name: 'a,"b"', value: 1, extra: "@x" },
  ];
  const csv = toCsv(rows);
  expect(csv).toBe(`name,value,extra\n"'=1+1",-2.5,\n"'-x/9",-2.500000,\n"a,""b""",1,"'@x"\n`);
  expect(readCsv(csv, { text: ["name"], numbers: ["value"] })).toMatchObject({
    text: { name: rows.map(({ name }) => name) },
    numbers: { value: [-2.5, -2.5, 1] },
    rows: [2, 3, 4],
  });
});
