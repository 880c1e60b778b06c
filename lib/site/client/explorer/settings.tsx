import type { VNode } from "preact";
import { DEFAULT_SAMPLE_COUNT } from "../../../sweep/map-plan.js";
import { formatQuantity } from "../../../sweep/map-text.js";
import { Field, Select } from "../shared/controls.js";
import {
  type ExplorerConfig,
  getParameterKey,
  listVersusParameters,
  type VariantConfig,
} from "./config.js";
import { bindField, type ExplorerForm, ParameterField } from "./form.js";
import {
  getNoiseKey,
  getRangeKeys,
  getValueKey,
  isComparing,
  selectAxis,
  selectSystem,
  toggleComparison,
  VARIANT_KEYS,
} from "./state.js";
import { SYSTEM_VIEWS } from "./systems/views.js";

interface SettingsProps {
  form: ExplorerForm;
  config: ExplorerConfig;
}

/** Selects what is mapped: the system, the metric and the axes. */
export function MapControls({ form, config }: SettingsProps): VNode {
  const { state, change } = form;
  const [{ axes, metrics, metric, x, y }] = config.variants;
  const axisNames = { x: x.name, y: y.name };
  const axisOptions = axes.map(({ name, requires }): [string, string] => [
    name,
    requires ? `${name} (requires ${requires})` : name,
  ]);
  return (
    <fieldset class="toolbar map-controls" aria-label="What to map">
      <Select
        label="System"
        options={Object.entries(SYSTEM_VIEWS).map(([name, view]) => [name, view.label])}
        {...bindField(form, "system")}
        onChange={(system) => change(selectSystem(system), { isUndoable: true })}
      />
      <Select
        label="Metric"
        options={metrics.map(({ name }) => [name, name.replaceAll("-", " ")])}
        {...bindField(form, "metric", metric.name)}
      />
      <label class="check">
        <input
          type="checkbox"
          checked={isComparing(state)}
          onChange={() => change(toggleComparison(state))}
        />
        Compare
      </label>
      {(["x", "y"] as const).map((axis) => (
        <Select
          key={axis}
          label={`${axis} axis`}
          options={axisOptions}
          {...bindField(form, axis, axisNames[axis])}
          onChange={(name) => change(selectAxis(axisNames, axis, name), { isUndoable: true })}
        />
      ))}
    </fieldset>
  );
}

/** Gives the second map its own value of one parameter that the maps otherwise share. */
function VersusControls({ form, variant }: { form: ExplorerForm; variant: VariantConfig }): VNode {
  const parameters = listVersusParameters(variant);
  const axis = parameters.find(({ name }) => name === form.state.versus);
  const key = getValueKey(axis?.name ?? "");
  return (
    <>
      <Select
        label="Also change"
        options={[["", "nothing"], ...parameters.map(({ name }) => name)]}
        {...bindField(form, "versus")}
      />
      {axis && (
        <ParameterField
          form={form}
          axis={{ ...axis, value: Number(form.state[key] ?? axis.value) }}
          fieldKey={`${key}2`}
        />
      )}
    </>
  );
}

/** The controls of one map's own settings. */
export function VariantControls({
  form,
  config,
  variant,
}: SettingsProps & { variant: VariantConfig }): VNode {
  const view = SYSTEM_VIEWS[config.system];
  return (
    <fieldset class="toolbar variant-controls" aria-label={variant.side ? "Second map" : "Map"}>
      <view.VariantControls form={form} variant={variant} />
      {variant.side && <VersusControls form={form} variant={variant} />}
    </fieldset>
  );
}

function NoiseFields({ form, variant }: { form: ExplorerForm; variant: VariantConfig }): VNode {
  return (
    <fieldset class="controls">
      <legend>Noise in the answer</legend>
      {variant.parameters.map(
        ({ name, unit, noise }) =>
          noise !== undefined && (
            <Field
              key={name}
              label={formatQuantity({ label: `± ${name}`, unit })}
              {...bindField(form, getNoiseKey(name), noise)}
            />
          ),
      )}
      {variant.metric.underNoise?.statistic === "mean" && (
        <>
          <Field label="Samples" step={1} {...bindField(form, "samples", DEFAULT_SAMPLE_COUNT)} />
          <Field label="Seed" step={1} {...bindField(form, "seed", 0)} />
        </>
      )}
    </fieldset>
  );
}

/** The fields that apply to every map. The value of a parameter on an axis selects the point. */
export function SharedSettings({ form, config }: SettingsProps): VNode {
  const { variants, requests } = config;
  const [variant] = variants;
  const { x, y } = variant;
  const view = SYSTEM_VIEWS[config.system];
  const parameters = variant.axes.filter(
    (axis) =>
      axis.name === x.name ||
      axis.name === y.name ||
      (!VARIANT_KEYS.includes(axis.name) &&
        variants.some((other) => other.parameters.some(({ name }) => name === axis.name))),
  );
  return (
    <div class="settings">
      <fieldset class="controls">
        <legend>Parameters</legend>
        {parameters.map((axis) => (
          <ParameterField
            key={axis.name}
            form={form}
            axis={axis}
            fieldKey={getParameterKey(form.state, axis.name, "")}
          />
        ))}
        <view.OptionFields form={form} />
      </fieldset>
      {variant.metric.underNoise && <NoiseFields form={form} variant={variant} />}
      <fieldset class="controls view-controls">
        <legend>View</legend>
        {Object.entries({ x, y }).flatMap(([axis, { name, unit, range }]) =>
          getRangeKeys(name).map((key, index) => (
            <Field
              key={axis + key}
              label={formatQuantity({ label: `${axis} ${index ? "to" : "from"}`, unit })}
              {...bindField(form, key, range[index])}
            />
          )),
        )}
        <Field
          label="Cells per side"
          step={1}
          placeholder={String(requests[0]?.plan.x.values.length ?? "")}
          {...bindField(form, "size")}
        />
      </fieldset>
    </div>
  );
}
