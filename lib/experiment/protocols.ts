import { type BUILT_IN_FAMILIES, listFamilies } from "../tasks/families.js";
import type { ProtocolName } from "../trial/rules.js";

type FamilyWithDefaults = Extract<(typeof BUILT_IN_FAMILIES)[number], { getDefaults: unknown }>;

/** The defaults of each built-in family under one protocol, by kind. */
export type Protocol = {
  [Family in FamilyWithDefaults as Family["kind"]]: ReturnType<Family["getDefaults"]>;
};

const buildProtocol = (name: ProtocolName): Protocol =>
  Object.fromEntries(
    listFamilies().flatMap(({ kind, getDefaults }) =>
      getDefaults ? [[kind, getDefaults(name)]] : [],
    ),
  ) as Protocol;

export const PROTOCOLS: Record<ProtocolName, Protocol> = {
  paper: buildProtocol("paper"),
  released: buildProtocol("released"),
};
