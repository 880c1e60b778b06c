import type { ComponentChildren, VNode } from "preact";

/** A horizontally scrollable container. */
export const Scroll = ({ children }: { children: ComponentChildren }): VNode => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
  <div class="scroll" tabIndex={0}>
    {children}
  </div>
);
