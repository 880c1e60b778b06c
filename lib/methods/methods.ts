import type { Method, Policy } from "../trial/method.js";
import type { Rules } from "../trial/rules.js";
import { TOOL_USE } from "./tool-use.js";

/** Algorithm 1, with the given `feedback`. */
export const createIterativePolicy = (rules: Rules, feedback: Policy["feedback"]): Policy => ({
  answers: rules.answers,
  history: "kept",
  feedback,
  stops: rules.forReal ? "success" : "done",
  scored: rules.forReal ? "best" : "final",
});

/** Independent attempts, of which the best is scored. */
export const createIndependentPolicy = (answers: number): Policy => ({
  answers,
  history: "cleared",
  feedback: "none",
  stops: "success",
  scored: "best",
});

/** The paper's two methods, and the controls that each remove one component of SimLM. */
export const METHODS: Method[] = [
  { name: "cot", policy: (rules) => createIndependentPolicy(rules.baselineAnswers) },
  { name: "simlm", policy: (rules) => createIterativePolicy(rules, "simulation") },
  { name: "self-critique", policy: (rules) => createIterativePolicy(rules, "none") },
  { name: "shuffled", policy: (rules) => createIterativePolicy(rules, "shuffled") },
  { name: "best-of-n", policy: (rules) => createIndependentPolicy(rules.answers) },
  TOOL_USE,
];
