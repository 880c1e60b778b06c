/** Paths of the files that pages load on demand, relative to the site root. */
export const FILES = {
  worker: "assets/worker.js",
  plotly: "assets/plotly.js",
  editor: "assets/editor.js",
  kernel: "assets/kernel.js",
  sandbox: "assets/sandbox.html",
  fileTable: "data/files.js",
  getFileChunkPath: (chunkIndex: number): string => `data/files/${chunkIndex}.js`,
  hashes: "data/hashes.js",
  runIndexes: "data/runs.js",
  getChunkPath: (run: number, chunkIndex: number): string => `data/run-${run}/${chunkIndex}.js`,
};

/** Encodes `state` as a URL fragment. Commas are left unescaped for readability. */
export const formatFragment = (state: Record<string, string | number>): string =>
  new URLSearchParams(Object.entries(state).map(([key, value]) => [key, String(value)]))
    .toString()
    .replaceAll("%2C", ",");

/** Wraps `json` in a script that sets `data` on its own element, since `fetch` fails under `file://`. */
export function createDataScript(json: string): string {
  // A raw template needs no second escaping of the JSON. Its delimiters occur only in JSON strings.
  const text = json.replaceAll("`", "\\u0060").replaceAll("${", "$\\u007b");
  return `document.currentScript.data=JSON.parse(String.raw\`${text}\`);\n`;
}
