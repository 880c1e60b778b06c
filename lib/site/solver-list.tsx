import type { VNode } from "preact";

const SOLVER_DESCRIPTIONS = new Map([
  ["random", "Simulates uniformly random answers, and keeps the best."],
  ["constant", "Gives one answer by a fixed rule, and uses no feedback."],
  [
    "secant",
    "Keeps its height, and corrects its velocity from the previous landings by the secant method.",
  ],
  ["search", "Simulates up to thousands of candidates before its one answer, so it is a ceiling."],
  [
    "ghost-ball",
    "Aims the cue ball at the point of contact that sends the object ball straight to the pocket.",
  ],
  ["flat-ground", "Solves for the hidden parameters as if the ground were flat."],
  [
    "least-squares",
    "Fits the hidden parameters to the observed bounces, then answers from the fit.",
  ],
]);

/** Describes each distinct solver in `names`. */
export const SolverList = ({ names }: { names: string[] }): VNode => (
  <dl class="solvers note">
    {[...new Set(names)].map((name) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{SOLVER_DESCRIPTIONS.get(name)}</dd>
      </div>
    ))}
  </dl>
);
