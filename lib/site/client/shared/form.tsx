import type { VNode } from "preact";
import { Field } from "./controls.js";

/** The unparsed text of each form field, by name. */
export type Draft = Record<string, string>;

export interface FormField {
  name: string;
  label: string;
  initialValue?: string;
  min?: number;
  max?: number;
}

export const createDraft = (fields: FormField[]): Draft =>
  Object.fromEntries(fields.map(({ name, initialValue = "" }) => [name, initialValue]));

export const FormFields = (props: {
  fields: FormField[];
  draft: Draft;
  onChange(values: Draft): void;
}): VNode[] =>
  props.fields.map(({ name, label, min, max }) => (
    <Field
      key={name}
      label={label}
      min={min}
      max={max}
      required
      value={props.draft[name]}
      onChange={(value) => props.onChange({ [name]: value })}
    />
  ));
