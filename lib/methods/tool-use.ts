import type { Method } from "../trial/method.js";

/** The model calls the simulator as a function, within SimLM's budget, then answers in text. */
export const TOOL_USE: Method = {
  name: "tool-use",
  policy: ({ answers }) => ({
    answers,
    history: "kept",
    feedback: "tool",
    stops: "answer",
    scored: "final",
  }),
};
