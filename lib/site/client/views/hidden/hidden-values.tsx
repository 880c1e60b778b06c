import type { VNode } from "preact";
import type { HiddenParameters } from "../../../../tasks/hidden/physics.js";

/** Reveals a trial's parameters, so it may be rendered only once the trial has ended. */
export const HiddenValues = ({ gravity, restitution, offset }: HiddenParameters): VNode => (
  <p>
    Hidden values: gravity {gravity.toFixed(2)}&nbsp;m/s², restitution {restitution.toFixed(3)},
    offset {offset.toFixed(2)}&nbsp;m.
  </p>
);
