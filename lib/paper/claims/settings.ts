import { formatMetres } from "../../core/format.js";
import { PROTOCOLS, type Protocol } from "../../experiment/protocols.js";
import { type Claim, evaluateCount } from "./claim.js";
import { completeClaims } from "./links.js";

const LAYOUT_LABELS = {
  centre: "within 10 cm of the table's centre",
  circle: "20 cm from (0.5, 0.5)",
};

interface SettingClaim extends Pick<Claim, "id" | "place" | "claim"> {
  getValue: (protocol: Protocol) => string | number;
  note?: string;
}

const SETTINGS: SettingClaim[] = [
  {
    id: "tolerance",
    place: "§4",
    claim: "The tolerance of a throw",
    getValue: (protocol) => formatMetres(protocol.throw.tolerance),
  },
  {
    id: "rounds",
    place: "§3.2",
    claim: "The most simulations shown to SimLM, N",
    getValue: (protocol) => protocol.throw.simulations,
  },
  {
    id: "pool-retries",
    place: "§7",
    claim: "SimLM's retries in pool, N",
    getValue: ({ pool }) => pool.answers - 1,
  },
  {
    id: "pool-baseline",
    place: "§4, §7",
    claim: "CoT's shots in pool",
    getValue: ({ pool }) => pool.baselineAnswers,
    note: "Our reading: §4 scores CoT's first answer, and §7 does not say that pool differs.",
  },
  {
    id: "pool-examples",
    place: "§7",
    claim: "The examples shown in pool",
    getValue: ({ pool }) => pool.examples,
  },
  {
    id: "pool-layout",
    place: "§7",
    claim: "Where the red ball lies",
    getValue: ({ pool }) => LAYOUT_LABELS[pool.layout],
  },
  {
    id: "pool-speed",
    place: "§7",
    claim: "The greatest V of a random shot",
    getValue: ({ pool }) => `${pool.randomSpeed} m/s`,
    note: "Our reading: §7 gives this range for V, and no other for random shots.",
  },
];

/** The settings that the text gives, against those of the released code. */
export const evaluateSettingClaims = (): Claim[] =>
  completeClaims(
    SETTINGS.map(({ getValue, ...setting }) => {
      const published = String(getValue(PROTOCOLS.paper));
      const ours = String(getValue(PROTOCOLS.released));
      return { ...setting, published, ...evaluateCount("every", [ours === published], ""), ours };
    }),
    { kind: "code-check", part: "settings", source: "published" },
  );
