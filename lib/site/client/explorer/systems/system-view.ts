import type { VNode } from "preact";
import type { MapSettings } from "../../../../sweep/system.js";
import type { VariantConfig } from "../config.js";
import type { ExplorerForm } from "../form.js";

export interface PreviewProps {
  /** For each map, the settings of the one simulation at the point. */
  cells: MapSettings[];
  /** Height divided by width of a side view. */
  aspect: number;
}

/** The parts of the Explorer that a map system's declarations cannot generate. */
export interface SystemView {
  label: string;
  /** The controls of which each compared map has its own copy. */
  VariantControls(props: { form: ExplorerForm; variant: VariantConfig }): VNode;
  /** Shown below `VariantControls`, for a setting that needs more than a field. */
  VariantEditor?(props: {
    form: ExplorerForm;
    variant: VariantConfig;
    aspect: number;
  }): VNode | null;
  /** The fields of the options that all maps share. */
  OptionFields(props: { form: ExplorerForm }): VNode;
  /** One figure for each of `cells`. */
  Preview(props: PreviewProps): VNode;
}
