import type { Attempt } from "../trial/method.js";

/** Why an attempt has no outcome. `unsolved`: a search found no answer. */
export type Cause =
  | "unreadable"
  | "impossible"
  | "unsolved"
  | "truncated"
  | "refused"
  | "overflow"
  | "degenerate"
  | "tool-call";

export function getCause({ outcome, reply, answer, plan }: Attempt): Cause | null {
  if (outcome) return null;
  if (answer) return "impossible";
  if (reply?.cut) return reply.cut;
  if (!reply || plan) return "unsolved";
  return reply.toolCalls?.length ? "tool-call" : "unreadable";
}
