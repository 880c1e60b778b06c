import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRecords } from "../../lib/core/csv-records.js";

function listRecords(csv) {
  const records = [];
  parseRecords(csv, { delimiter: ",", comment: "#" }, (...record) => records.push(record));
  return records;
}

test("a final comment changes no record and no row number", () => {
  const unit = fc.constantFrom("1", "a", "'", ";", ",", "\n", "\r");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 20 }), (csv) => {
      expect(listRecords(csv)).toEqual(listRecords(`${csv}\n#`));
    }),
    { numRuns: 2000 },
  );
});
