const xy = { x: [1, 2, 3], y: [2, 3, 1] };
const z = [
  [1, 2, 3],
  [4, 6, 2],
  [0, 3, 5],
];
const shares = { labels: ["a", "b", "c"], values: [3, 2, 1] };
const tree = { ...shares, parents: ["", "a", "a"] };
const prices = { x: [1, 2], open: [1, 3], high: [4, 4], low: [0, 1], close: [3, 2] };
const polar = { r: [1, 2, 3], theta: [0, 45, 90] };
const carpet = { type: "carpet", a: [1, 2, 3], b: [1, 2, 3], y: z };

/** Traces for each Plotly type that draws without WebGL or a download, and a mark that it draws. */
export const TRACE_SAMPLES: Record<string, { data: object[]; selector: string }> =
  Object.fromEntries(
    (
      [
        ["scatter", { ...xy, text: shares.labels, mode: "lines+markers+text" }, ".point"],
        ["bar", { ...xy, text: shares.labels }, ".bartext"],
        ["box", { y: xy.y }, "path.box"],
        ["violin", { y: xy.y }, "path.violin"],
        ["histogram", { x: xy.x }, ".point path"],
        ["histogram2d", xy, ".hm image"],
        ["histogram2dcontour", xy, ".contourlevel path"],
        ["heatmap", { z, xgap: 2, texttemplate: "%{z}" }, ".heatmap-label"],
        ["contour", { z, contours: { showlabels: true } }, ".contourlabels text"],
        ["image", { z: [z] }, ".im image"],
        ["funnel", xy, ".point path"],
        ["waterfall", xy, ".point path"],
        ["pie", shares, ".slicetext"],
        ["funnelarea", shares, ".slicetext"],
        ["sunburst", tree, ".slicetext"],
        ["treemap", tree, ".slicetext"],
        ["icicle", tree, ".slicetext"],
        ["ohlc", prices, ".ohlc path"],
        ["candlestick", prices, "path.box"],
        ["scatterpolar", polar, ".point"],
        ["barpolar", polar, ".point path"],
        ["scatterternary", { a: xy.x, b: xy.y, c: xy.x }, ".point"],
        ["scattersmith", { real: xy.x, imag: xy.y }, ".point"],
        ["quiver", { ...xy, u: xy.y, v: xy.x }, ".trace path"],
        ["indicator", { value: 3, mode: "number+gauge" }, "text.number"],
        ["table", { header: { values: ["a", "b", "c"] }, cells: { values: z } }, ".cell-text"],
        ["parcats", { dimensions: [{ values: xy.x }, { values: xy.y }] }, ".catrect"],
        [
          "sankey",
          {
            node: { label: shares.labels },
            link: { source: [0, 1], target: [2, 2], value: [1, 2] },
          },
          ".sankey-link",
        ],
        ["carpet", carpet, ".majorlayer path"],
        ["scattercarpet", { a: xy.x, b: xy.y }, ".point"],
        ["contourcarpet", { a: xy.x, b: xy.x, z }, ".contourlevel path"],
      ] as const
    ).map(([type, trace, selector]) => [
      type,
      { data: [...(/.carpet/.test(type) ? [carpet] : []), { type, ...trace }], selector },
    ]),
  );
