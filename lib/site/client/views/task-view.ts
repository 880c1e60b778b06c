import type { ComponentType } from "preact";
import type { TaskSpec } from "../../../tasks/families.js";
import type { Attempt, Trial } from "../../../trial/method.js";
import type { Answer, Task } from "../../../trial/task.js";
import type { Draft, FormField } from "../shared/form.js";

export interface AttemptsPlotProps {
  spec: TaskSpec;
  problem: unknown;
  attempts: readonly Attempt[];
  /** Index in `attempts` of the attempt to animate. */
  step: number;
}

export interface PlayPlotProps {
  trial: Trial;
  attempts: readonly Attempt[];
  draft: Draft;
  /** Whether `draft` has changed since the last attempt. */
  isEdited: boolean;
  onChange(values: Draft): void;
}

/** The components and settings with which Transcripts and Play display one task family. */
export interface TaskView {
  /** The task names that Play offers. */
  playableTasks: readonly string[];
  /** Draws a finished trial. */
  AttemptsPlot: ComponentType<AttemptsPlotProps>;
  /** Draws a trial in progress. It must not reveal feedback that the policy withholds. */
  PlayPlot: ComponentType<PlayPlotProps>;
  /** An unscored sandbox, optionally initialised with a finished trial's problem. */
  Practice?: ComponentType<{ initialProblem?: unknown }>;
  getFormFields(task: Task): FormField[];
  submitLabel: string;
  /** Appended to the form's legend. */
  formHint?: string;
  formatAnswer(answer: Answer): string;
  /** The solvers that Play ranks a person against. */
  solvers: { stochastic: string[]; deterministic: string[] };
  /** Whether the problem differs between trials. If so, Play ranks one trial of each model. */
  hasVariedProblems(spec: TaskSpec): boolean;
  /** Explains the ranking's distance column. */
  rankingNote?: string;
}
