import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createDataScript } from "../../lib/site/urls.js";

const FRAGMENTS = ["`", "$", "{", "}", "\\", '"', "u", "\r\n", "\u2028", "\ud800", "球", "x"];

test("a data script yields its JSON value, whatever text that holds", () => {
  const text = fc.array(fc.constantFrom(...FRAGMENTS)).map((fragments) => fragments.join(""));
  fc.assert(
    fc.property(fc.oneof(fc.constant("__proto__"), text), text, (key, value) => {
      const json = JSON.stringify({ [key]: value });
      const document = { currentScript: {} };
      runInNewContext(Buffer.from(createDataScript(json)).toString(), { document });
      expect(JSON.stringify(document.currentScript.data)).toBe(json);
    }),
    { numRuns: 300, examples: [["\\`", ["\\$", "{document}"].join("")]] },
  );
});
