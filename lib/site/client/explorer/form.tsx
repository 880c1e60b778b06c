import type { VNode } from "preact";
import { formatQuantity } from "../../../sweep/map-text.js";
import type { MapAxis } from "../../../sweep/system.js";
import { Field, Slider } from "../shared/controls.js";
import type { FieldErrors } from "./field-reader.js";
import type { Change, ExplorerState } from "./state.js";

export interface ExplorerForm {
  state: ExplorerState;
  errors: FieldErrors;
  change: Change;
}

/** The props that bind a control to `key`. An absent key shows `defaultValue`. */
export const bindField = (
  { state, errors, change }: ExplorerForm,
  key: string,
  defaultValue: string | number = "",
): { value: string; error?: string; onChange(value: string): void } => ({
  value: state[key] ?? String(defaultValue),
  error: errors[key],
  onChange: (value) => change({ [key]: value }),
});

/** The step of each parameter that has a slider instead of a number field. */
const SLIDER_STEPS = new Map([
  ["difficulty", 0.05],
  ["restitution", 0.01],
]);

/** The control of one numeric parameter, generated from its declaration. */
export function ParameterField(props: {
  form: ExplorerForm;
  axis: MapAxis;
  fieldKey: string;
}): VNode {
  const { form, axis, fieldKey } = props;
  const control = { label: formatQuantity(axis), ...bindField(form, fieldKey, axis.value) };
  const [min, max] = axis.limits ?? [];
  const step = SLIDER_STEPS.get(axis.name);
  // A slider cannot show an invalid value.
  if (step === undefined || control.error) return <Field {...control} />;
  return <Slider {...control} min={min} max={max} step={step} />;
}
