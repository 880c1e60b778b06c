import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatUrlState, parseUrlState } from "../../lib/site/client/shared/url-state.js";

describe("URL state", () => {
  const defaults = { task: "flat", formula: "x" };

  test("default values and unknown keys are omitted, and commas are not escaped", () => {
    expect(formatUrlState(defaults, defaults)).toBe("");
    expect(formatUrlState({ task: "flat,sine", formula: "x" }, defaults)).toBe("#task=flat,sine");
    expect(parseUrlState("#task=sine&other=1", defaults)).toEqual({ task: "sine", formula: "x" });
  });

  test("keepUnknownKeys keeps a key without a default, until it is undefined", () => {
    const state = parseUrlState("#red.x=0.3", defaults, { keepUnknownKeys: true });
    expect(formatUrlState(state, defaults)).toBe("#red.x=0.3");
    expect(formatUrlState({ ...state, "red.x": undefined }, defaults)).toBe("");
  });

  test("any text survives a round trip through a URL", () => {
    const text = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }), fc.constant("%2C a+b&c#"));
    fc.assert(
      fc.property(text, text, (task, formula) => {
        const { hash } = new URL(`file:///page.html${formatUrlState({ task, formula }, defaults)}`);
        expect(parseUrlState(hash, defaults)).toEqual({ task, formula });
      }),
      { seed: 1 },
    );
  });
});
