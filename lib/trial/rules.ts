import { requireOneOf } from "../core/errors.js";

/** `paper` follows the paper's text, and `released` the authors' code. */
export const PROTOCOL_NAMES = ["paper", "released"] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];

export const parseProtocolName = (name = "paper"): ProtocolName =>
  requireOneOf("protocol", name, PROTOCOL_NAMES);

/** The limits and sampling settings that a protocol sets for one task family. */
export interface Rules {
  /** The maximum number of answers in a SimLM trial. */
  answers: number;
  /** The maximum number of answers of the CoT baseline, whose history is cleared between them. */
  baselineAnswers: number;
  /** The number of simulations that SimLM is shown, which is a reference solver's budget. */
  simulations: number;
  /** Whether the first success ends the trial. Otherwise the model ends it with `done`. */
  forReal: boolean;
  temperature: number;
  /** The length of reasoning that the prompt requests, in tokens. */
  proseTokens: number;
}

const ALGORITHM_1 = { baselineAnswers: 1, forReal: false, temperature: 0.4, proseTokens: 128 };

/** The rules of the paper's Algorithm 1, for a family that defines none. */
export const DEFAULT_RULES: Record<ProtocolName, Rules> = {
  paper: { ...ALGORITHM_1, answers: 6, simulations: 5 },
  released: { ...ALGORITHM_1, answers: 7, simulations: 6 },
};
