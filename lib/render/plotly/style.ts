/** The properties that Plotly accesses by name, as in `style.fontFamily`, in a static plot. */
const NAMED_PROPERTIES = [
  "background",
  "display",
  "fill",
  "font-family",
  "font-size",
  "font-style",
  "font-variant",
  "font-weight",
  "stroke",
  "visibility",
];

/** Quotes each family name that contains a space, as browsers do. */
const normalizeFontFamily = (value: string): string =>
  value
    .split(",")
    .map((family) => family.trim().replace(/^(["'])(.*)\1$/, "$2"))
    .map((family) => (/^[a-z-][\w-]*$/i.test(family) ? family : `"${family}"`))
    .join(", ");

function normalizeValue(name: string, value: string): string {
  return name === "font-family" ? normalizeFontFamily(value) : value;
}

/**
 * The `style` of an element. It replaces domino's `CSSStyleDeclaration`, which runs a full CSS
 * parser on each assignment, and drops the SVG properties that the parser does not know.
 */
export class InlineStyle {
  readonly #element: Element;
  readonly #declarations = new Map<string, string>();
  /** The value of the `style` attribute that `#declarations` represents. */
  #attributeValue: string | null = null;

  constructor(element: Element) {
    this.#element = element;
  }

  #getDeclarations(): Map<string, string> {
    const attributeValue = this.#element.getAttribute("style");
    if (attributeValue !== this.#attributeValue) {
      this.#attributeValue = attributeValue;
      this.#declarations.clear();
      for (const [, name, value] of (attributeValue ?? "").matchAll(/([\w-]+)\s*:([^;]+)/g))
        this.#declarations.set(name, normalizeValue(name, value.trim()));
    }
    return this.#declarations;
  }

  #updateAttribute(): void {
    let text = "";
    for (const [name, value] of this.#declarations) text += `${text && " "}${name}: ${value};`;
    this.#attributeValue = text;
    this.#element.setAttribute("style", text);
  }

  getPropertyValue(name: string): string {
    return this.#getDeclarations().get(name) ?? "";
  }

  setProperty(name: string, value: unknown): void {
    const text = String(value ?? "").trim();
    if (text === "") this.removeProperty(name);
    // Browsers ignore invalid values, and Plotly passes some, such as `stroke-width: false`.
    else if (!/^(false|undefined|NaN)/.test(text)) {
      this.#getDeclarations().set(name, normalizeValue(name, text));
      this.#updateAttribute();
    }
  }

  removeProperty(name: string): void {
    if (this.#getDeclarations().delete(name)) this.#updateAttribute();
  }
}

for (const name of NAMED_PROPERTIES) {
  const camelCaseName = name.replace(/-(\w)/, (_, letter: string) => letter.toUpperCase());
  const accessor = {
    get(this: InlineStyle) {
      return this.getPropertyValue(name);
    },
    set(this: InlineStyle, value: unknown) {
      this.setProperty(name, value);
    },
  };
  Object.defineProperties(InlineStyle.prototype, { [name]: accessor, [camelCaseName]: accessor });
}
