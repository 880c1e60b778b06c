import type Plotly from "plotly.js-dist";
import { FILES } from "../../urls.js";

/** Loads the script at `path`, and returns the value that `createDataScript` stored in it, if any. */
export function loadScript<Value>(path: string): Promise<Value> {
  const script: HTMLScriptElement & { data?: Value } = document.createElement("script");
  script.src = `${document.body.dataset.root}${path}`;
  return new Promise<Value>((resolve, reject) => {
    script.onload = (): void => resolve(script.data as Value);
    script.onerror = (): void => reject(new Error(`Cannot load the site's file ${path}.`));
    document.head.append(script);
  }).finally(() => script.remove());
}

let plotlyScript: Promise<unknown> | undefined;

/** Loads Plotly (10 MB) on first use. */
export async function loadPlotly(): Promise<typeof Plotly> {
  plotlyScript ??= loadScript(FILES.plotly).catch((error) => {
    plotlyScript = undefined;
    throw error;
  });
  await plotlyScript;
  return Reflect.get(window, "Plotly");
}
