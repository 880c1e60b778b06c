import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { toPlotly } from "../../../figures/base/figure.js";
import { mapFigure } from "../../../figures/map/map.js";
import { createParameterMap, type ParameterMap } from "../../../sweep/map-result.js";
import { Button, ErrorMessage, Select } from "../shared/controls.js";
import { downloadBlob, startDownload } from "../shared/download.js";
import { loadPlotly } from "../shared/load.js";
import type { MapRequest } from "../shared/map-passes.js";
import type { MapState } from "../shared/use-map.js";
import { generalWorker } from "../shared/workers.js";
import { formatCommand } from "./command.js";
import { useAction } from "./use-action.js";

export const MAP_NAMES = ["First map", "Second map", "Difference"];
const FILE_STEMS = ["map", "map2", "difference"];

async function saveCsv(map: ParameterMap, fileName: string): Promise<void> {
  downloadBlob(fileName, await generalWorker.run((jobs) => jobs.createCsv(map)));
}

async function savePng(map: ParameterMap, fileName: string): Promise<void> {
  const figure = mapFigure(map);
  const { width, height } = figure;
  const { toImage } = await loadPlotly();
  startDownload(
    fileName,
    await toImage(toPlotly(figure), { format: "png", width, height, scale: 2 }),
  );
}

interface ExportProps {
  /** In the order of `MAP_NAMES`. Empty while a setting is invalid. */
  requests: MapRequest[];
  maps: MapState[];
}

/** Exports a map in the formats of `simlm sweep`, or shows the equivalent command. */
export function ExportControls({ requests, maps }: ExportProps): VNode {
  const [selectedName, select] = useState(MAP_NAMES[2]);
  const [showsCommand, setShowsCommand] = useState(false);
  const index = requests.length > 1 ? MAP_NAMES.indexOf(selectedName) : 0;
  const request = requests.at(index);
  const grid = request && maps[index].fraction === 1 ? maps[index].grid : undefined;
  const [status, runAction] = useAction(request);
  const createSaveHandler = (extension: string, saveFile: typeof saveCsv) => (): unknown => {
    const fileName = `${FILE_STEMS[index]}.${extension}`;
    return runAction(`Saving ${fileName}…`, async () => {
      if (request && grid) await saveFile(createParameterMap(request.plan, grid), fileName);
      return `Saved ${fileName}.`;
    });
  };
  const { command, note } =
    showsCommand && request
      ? formatCommand(request.plan, index === 1 ? "2" : "", `${FILE_STEMS[index]}.png`)
      : {};
  const copyCommand = (): unknown =>
    runAction("Copying…", async () => {
      await navigator.clipboard.writeText(command ?? "");
      return "Copied the command.";
    });
  return (
    <div class="save">
      <div class="buttons">
        {requests.length > 1 && (
          <Select label="Export" options={MAP_NAMES} value={selectedName} onChange={select} />
        )}
        <Button onClick={createSaveHandler("png", savePng)} disabled={!grid || status.isRunning}>
          Save PNG
        </Button>
        <Button onClick={createSaveHandler("csv", saveCsv)} disabled={!grid || status.isRunning}>
          Save CSV
        </Button>
        <button
          type="button"
          aria-expanded={showsCommand && request !== undefined}
          disabled={!request}
          onClick={() => setShowsCommand(!showsCommand)}
        >
          Command
        </button>
        <span class="note" role="status">
          {status.message}
        </span>
      </div>
      {command && (
        <div class="row">
          <code class="command">{command}</code>
          <Button onClick={copyCommand} disabled={!isSecureContext}>
            Copy
          </Button>
        </div>
      )}
      {note && <p class="note">{note}</p>}
      <ErrorMessage message={status.error} />
    </div>
  );
}
