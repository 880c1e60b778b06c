import {
  type AriaAttributes,
  type ComponentChildren,
  type InputHTMLAttributes,
  render,
  type VNode,
} from "preact";
import { useErrorBoundary, useId } from "preact/hooks";
import { getErrorMessage, requireFinite } from "../../../core/errors.js";

interface ControlProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** A validation message, shown below the control. */
  error?: string;
}

/** Returns the attributes that link a control to its validation message, and the message. */
function useValidation(error?: string): { attributes: AriaAttributes; message: VNode | null } {
  const id = useId();
  if (!error) return { attributes: {}, message: null };
  return {
    attributes: { "aria-invalid": true, "aria-describedby": id },
    message: (
      <p id={id} class="field-error" role="alert">
        {error}
      </p>
    ),
  };
}

/** Parses `text` as a finite number. Throws an `InputError` that names `name` otherwise. */
export const parseNumber = (name: string, text: string): number =>
  requireFinite(name, text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text));

type FieldProps = ControlProps &
  Pick<InputHTMLAttributes, "min" | "max" | "step" | "required" | "class" | "placeholder">;

export function Field({
  label,
  onChange,
  isText,
  commitOnChange,
  error,
  class: className = "",
  ...rest
}: FieldProps & {
  isText?: boolean;
  /** Calls `onChange` on commit instead of on each keystroke, so partial input is not validated. */
  commitOnChange?: boolean;
}): VNode {
  const handleChange = (event: { currentTarget: HTMLInputElement }): void =>
    onChange(event.currentTarget.value);
  const kind = isText
    ? ({ type: "text", spellcheck: false } as const)
    : ({ type: "number" } as const);
  const { attributes, message } = useValidation(error);
  return (
    <>
      <label class={`field ${className}`}>
        <span>{label}</span>
        <input
          {...kind}
          step="any"
          autocomplete="off"
          autocapitalize="off"
          {...rest}
          {...attributes}
          {...(commitOnChange ? { onChange: handleChange } : { onInput: handleChange })}
        />
      </label>
      {message}
    </>
  );
}

export function Slider({ label, onChange, error, ...rest }: FieldProps): VNode {
  const id = useId();
  const { attributes, message } = useValidation(error);
  return (
    <>
      <div class="field slider">
        <span>
          <label for={id}>{label}</label> <b aria-hidden="true">{rest.value}</b>
        </span>
        <input
          id={id}
          type="range"
          {...rest}
          {...attributes}
          onInput={(e) => onChange(e.currentTarget.value)}
        />
      </div>
      {message}
    </>
  );
}

type Option = string | [value: string, text: string];

/** A `value` missing from `options` is appended, so that the control always shows the real state. */
export function Select({
  label,
  value,
  onChange,
  options,
  error,
}: ControlProps & { options: readonly Option[] }): VNode {
  const id = useId();
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  if (!pairs.some(([known]) => known === value)) pairs.push([value, value]);
  const { attributes, message } = useValidation(error);
  return (
    <>
      <div class="field">
        <label for={id}>{label}</label>
        <select
          id={id}
          value={value}
          {...attributes}
          onChange={(event) => onChange(event.currentTarget.value)}
        >
          {pairs.map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      </div>
      {message}
    </>
  );
}

export const Button = (props: {
  onClick(): unknown;
  children: ComponentChildren;
  disabled?: boolean;
  class?: string;
}): VNode => <button type="button" {...props} />;

export const ErrorMessage = ({ message }: { message?: string }): VNode | null =>
  message ? (
    <p class="error-message" role="alert">
      {message}
    </p>
  ) : null;

/** Replaces its children with the message of a render error. Changing `key` resets it. */
export function ErrorBoundary({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? (
    <ErrorMessage message={`This cannot be shown. ${getErrorMessage(error)}`} />
  ) : (
    children
  );
}

export const mountApp = (app: VNode): void =>
  render(<ErrorBoundary>{app}</ErrorBoundary>, document.getElementById("app") as HTMLElement);
