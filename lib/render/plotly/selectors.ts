/** `tag`, `.class` or `tag.class`. */
const SIMPLE_SELECTOR = /^([a-z]*)(?:\.([\w-]+))?$/;

/** Returns up to `limit` descendants of `root` that have `tag` and `className`, in document order. */
function findDescendants(root: Element, [, tag, className]: string[], limit: number): Element[] {
  const matches: Element[] = [];
  const visitChildren = (parent: Node): void => {
    for (let node = parent.firstChild; node && matches.length < limit; node = node.nextSibling) {
      if (node.nodeType !== node.ELEMENT_NODE) continue;
      const element = node as Element;
      if ((!tag || element.localName === tag) && (!className || hasClass(element, className)))
        matches.push(element);
      visitChildren(element);
    }
  };
  visitChildren(root);
  return matches;
}

function hasClass(element: Element, className: string): boolean {
  const names = element.getAttribute("class") ?? "";
  return names.includes(className) && names.split(/\s+/).includes(className);
}

/**
 * Answers simple selectors, which are most of Plotly's, without domino's selector engine. That
 * compiles the selector and lists every descendant on each call, a fifth of a figure's time.
 */
export function installSimpleSelectors(prototype: Element): void {
  const { querySelector, querySelectorAll } = prototype;
  const methods: ThisType<Element> = {
    querySelector(selector: string) {
      const parts = SIMPLE_SELECTOR.exec(selector);
      if (!parts) return querySelector.call(this, selector);
      return findDescendants(this, parts, 1)[0] ?? null;
    },
    querySelectorAll(selector: string) {
      const parts = SIMPLE_SELECTOR.exec(selector);
      if (!parts) return querySelectorAll.call(this, selector);
      return findDescendants(this, parts, Number.POSITIVE_INFINITY);
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(methods));
}
