import type { TaskView } from "./task-view.js";

/** The view of a family that has none of its own, and the defaults for those that do. */
export const GENERIC_VIEW: TaskView = {
  playableTasks: [],
  AttemptsPlot: () => <p class="note">This task has no picture, so only its text is shown.</p>,
  PlayPlot: () => <div />,
  getFormFields: ({ fields }) =>
    fields.map(({ name, units }) => ({
      name,
      label: units?.length ? `${name} (${units[0]})` : name,
    })),
  submitLabel: "Submit",
  formatAnswer: (answer) =>
    Object.entries(answer)
      .map(([name, value]) => `${name} = ${Number(value.toPrecision(6))}`)
      .join(", "),
  solvers: { stochastic: ["random"], deterministic: [] },
  hasVariedProblems: () => true,
};
