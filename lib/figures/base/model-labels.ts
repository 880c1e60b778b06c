import { groups } from "d3-array";
import { getOriginKey, type Origin } from "../../analysis/select.js";

const MAX_NAME_LENGTH = 18;

/** A model's name without its provider or file type. */
export const formatShortName = (model: string): string =>
  model.replace(/^\w+:(.*\/)?|\.gguf$/g, "");

/** Also omits the quantisation and the "Instruct" suffix, and truncates to `MAX_NAME_LENGTH`. */
export function abbreviateName(model: string): string {
  const name = formatShortName(model).replace(/(-instruct)?([-.](i?q\d\w*|b?f16))?$/i, "");
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name;
}

export interface ModelLabels {
  /** A short name that is unique among the figure's measured origins. */
  getLabel(row: Origin): string;
  /** What the labels omit: full names, protocols and variants. */
  footnotes: string[];
}

/** Labels each measured origin of `rows`. Origins that share a name get their protocol or a number. */
export function createModelLabels(rows: readonly Origin[]): ModelLabels {
  const measured = rows.filter(({ source }) => source === "measured");
  const origins = groups(measured, getOriginKey).map(([, [origin]]) => origin);
  const listSameNameRows = ({ model }: Origin): Origin[] =>
    origins.filter((other) => abbreviateName(other.model) === abbreviateName(model));
  function getLabel(row: Origin): string {
    const name = abbreviateName(row.model);
    const sameNameRows = listSameNameRows(row);
    if (sameNameRows.length < 2) return name;
    if (new Set(sameNameRows.map(({ protocol }) => protocol)).size === sameNameRows.length)
      return `${name}, ${row.protocol}`;
    return `${name} [${sameNameRows.map(getOriginKey).indexOf(getOriginKey(row)) + 1}]`;
  }
  function describeModel(origin: Origin): string {
    const name = formatShortName(origin.model);
    const label = getLabel(origin);
    return label.endsWith("]") ? `${label} = ${name} in run ${origin.run}` : name;
  }
  const describeSettings = ({ protocol, constrained, variant }: Origin): string =>
    [`${protocol} protocol`, constrained && "constrained", variant].filter(Boolean).join(", ");
  const footnotes = groups(origins, describeSettings).map(
    ([settings, members]) => `${members.map(describeModel).join(", ")}: ${settings}.`,
  );
  return { getLabel, footnotes };
}
