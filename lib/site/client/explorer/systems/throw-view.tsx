import type { ComponentProps, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ENGINES } from "../../../../physics/bounce/engines.js";
import { pickSetup } from "../../../../physics/bounce/setup.js";
import { checkAim } from "../../../../sweep/aim.js";
import type { ThrowSettings } from "../../../../sweep/systems/throw.js";
import { formatCount } from "../../../format.js";
import { Button, ErrorMessage, Field, Select } from "../../shared/controls.js";
import { downloadBlob } from "../../shared/download.js";
import { useAsync } from "../../shared/hooks.js";
import { describeFlight, SideView } from "../../shared/side-view.js";
import { generalWorker } from "../../shared/workers.js";
import type { VariantConfig } from "../config.js";
import { FilePicker } from "../file-picker.js";
import { bindField, type ExplorerForm, ParameterField } from "../form.js";
import { DEFAULTS, VARIANT_KEYS } from "../state.js";
import { TerrainEditor } from "../terrain-editor.js";
import { importTerrain } from "../terrain-import.js";
import {
  formatVerticesCsv,
  getTerrainFileName,
  MAX_EDITABLE_VERTICES,
  storeVertices,
  type Vertices,
} from "../terrain-points.js";
import { useAction } from "../use-action.js";
import type { PreviewProps, SystemView } from "./system-view.js";
import { TERRAIN_KINDS } from "./throw-reader.js";

function TerrainControls({ form, variant }: { form: ExplorerForm; variant: VariantConfig }): VNode {
  const { side, parameters, x, y } = variant;
  const terrainAxes = parameters.filter(
    ({ name }) => VARIANT_KEYS.includes(name) && name !== x.name && name !== y.name,
  );
  const options = TERRAIN_KINDS.map((kind): [string, string] => [
    kind,
    kind === "points" ? "drawn or CSV" : kind,
  ]);
  return (
    <>
      <Select label="Terrain" options={options} {...bindField(form, `terrain${side}`)} />
      {terrainAxes.map((axis) => (
        <ParameterField key={axis.name} form={form} axis={axis} fieldKey={axis.name + side} />
      ))}
      {form.state[`terrain${side}`] === "formula" && (
        <Field
          label="Formula y(x), in m"
          isText
          class="wide"
          {...bindField(form, `formula${side}`)}
        />
      )}
      <Select label="Engine" options={ENGINES} {...bindField(form, `engine${side}`)} />
    </>
  );
}

function PointsEditor(props: {
  form: ExplorerForm;
  variant: VariantConfig;
  aspect: number;
}): VNode | null {
  const { form, variant, aspect } = props;
  const { side, spec } = variant;
  const key = `points${side}`;
  const [status, runAction] = useAction(form.state[key]);
  if (form.state[`terrain${side}`] !== "points") return null;
  const terrain = spec.settings?.terrain;
  const vertices = typeof terrain === "object" ? (terrain as Vertices) : undefined;
  const readFile = (file: File): unknown =>
    runAction(`Reading ${file.name}…`, async () => {
      form.change(await importTerrain(file, side), { isUndoable: true });
      return "";
    });
  const saveFile = (): unknown =>
    runAction("Saving…", async () => {
      downloadBlob(getTerrainFileName(side), new Blob([formatVerticesCsv(vertices as Vertices)]));
      return `Saved ${getTerrainFileName(side)}.`;
    });
  return (
    <div class="points-editor">
      {vertices && vertices.x.length <= MAX_EDITABLE_VERTICES && (
        <TerrainEditor
          vertices={vertices}
          aspect={aspect}
          onChange={(edited) => form.change({ [key]: storeVertices(edited) })}
        />
      )}
      {vertices && vertices.x.length > MAX_EDITABLE_VERTICES && (
        <p class="note">
          {formatCount(vertices.x.length, "point")}: too many to edit or to keep in the URL.
        </p>
      )}
      <div class="buttons">
        <FilePicker label="Open CSV" onSelect={([{ file }]) => readFile(file)} />
        <Button onClick={saveFile} disabled={!vertices}>
          Save terrain
        </Button>
        <Button onClick={() => form.change({ [key]: DEFAULTS[key] }, { isUndoable: true })}>
          Reset terrain
        </Button>
        <span class="note" role="status">
          {status.message || "Or drop a CSV of x and y on the page."}
        </span>
      </div>
      <ErrorMessage message={status.error ?? form.errors[key]} />
    </div>
  );
}

function ThrowOptionFields({ form }: { form: ExplorerForm }): VNode {
  return (
    <>
      <Field label="Tolerance (m)" min={0} {...bindField(form, "tolerance")} />
      <Field label="Which bounce" min={1} step={1} {...bindField(form, "bounces")} />
      <Field label="Ground step (m)" placeholder="default" {...bindField(form, "step")} />
    </>
  );
}

type FlightPreview = Omit<ComponentProps<typeof SideView>, "aspect"> & { description: string };

async function simulateCell(settings: ThrowSettings, signal: AbortSignal): Promise<FlightPreview> {
  const setup = pickSetup(settings);
  const aim = checkAim(settings);
  const start = { height: Number(settings.height), velocity: Number(settings.velocity) };
  const { flights, ...ground } = await generalWorker.run(
    (jobs) => jobs.simulateThrows(setup, [start]),
    { signal },
  );
  const [result] = flights;
  if (typeof result === "string") return { setup, aim, ...ground, description: result };
  return { setup, aim, ...ground, flight: result, description: describeFlight(result, aim) };
}

function ThrowPreview({ cells, aspect }: PreviewProps): VNode {
  const inputs = useMemo(() => JSON.stringify(cells), [cells]);
  const {
    value = [],
    error,
    isStale,
  } = useAsync(
    (signal) => Promise.all(cells.map((cell) => simulateCell(cell as ThrowSettings, signal))),
    inputs,
  );
  return (
    <>
      {cells.map((_, index) => (
        <figure key={index} class="preview" aria-busy={isStale}>
          {value[index] && (
            <SideView {...value[index]} sharedWith={value.toSpliced(index, 1)} aspect={aspect} />
          )}
          <figcaption class="landing">{error ?? value[index]?.description}</figcaption>
        </figure>
      ))}
    </>
  );
}

export const THROW_MAP_VIEW: SystemView = {
  label: "throws",
  VariantControls: TerrainControls,
  VariantEditor: PointsEditor,
  OptionFields: ThrowOptionFields,
  Preview: ThrowPreview,
};
