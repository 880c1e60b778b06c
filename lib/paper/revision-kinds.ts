import { sum } from "d3-array";
import { dropEmptyColumns, type ReadableRow } from "../analysis/readable.js";
import type { CellLabel } from "../analysis/rows.js";
import type { Run, StoredTrial } from "../log/reader.js";
import type { ThrowProblem } from "../tasks/throw/task.js";
import { confirmsLastAnswer } from "../trial/loop.js";
import type { Answer } from "../trial/task.js";
import { formatCellLabel } from "./format.js";
import { loadThrowCells, type ThrowCell } from "./throw-cells.js";

/** A reply has the first of these kinds that applies, so their counts sum to `replies`. */
const KIND_TITLES = {
  unusable: "unusable",
  confirmed: "confirms",
  repeated: "repeats",
  copiedExample: "copies an example",
  copiedFeedback: "copies feedback",
  other: "new answer",
} as const;

type RevisionKind = keyof typeof KIND_TITLES;
const KINDS = Object.keys(KIND_TITLES) as RevisionKind[];

/** Counts of the replies that follow a trial's first usable answer. */
export interface RevisionKinds extends CellLabel, Record<RevisionKind, number> {
  trials: number;
  replies: number;
  /** The replies, of any kind, whose prose or whole text reached a token limit or the context's. */
  cutOff: number;
}

const parseNumbers = (text: string): number[] =>
  Array.from(text.matchAll(/-?\d+(\.\d+)?/g), ([match]) => Number(match));

const isSameAnswer = (first: Answer, second?: Answer): boolean =>
  Object.keys(first).every((name) => first[name] === second?.[name]);

/** The successful answers of each warm-up trial that the cell can show, by trial index. */
function indexExampleAnswers({ run, cell }: ThrowCell): Map<number, Answer[]> {
  const tasks = run.manifest.warmUps.find(
    ({ method, tasks }) => method === cell.method && tasks.includes(cell.task),
  )?.tasks;
  return new Map(
    run.trials
      .filter(
        ({ warmUp, method, task }) => warmUp && method === cell.method && tasks?.includes(task),
      )
      .map(({ index, attempts }) => [
        index,
        attempts.flatMap(({ answer, outcome }) =>
          answer && outcome?.verdict === "success" ? [answer] : [],
        ),
      ]),
  );
}

function classifyReplies(cell: ThrowCell, trial: StoredTrial, exampleAnswers: Answer[]) {
  const { attempts } = trial;
  const problem = trial.problem as ThrowProblem;
  return attempts.flatMap(({ answer, outcome, reply }, round) => {
    const previous = attempts.findLast((attempt, index) => index < round && attempt.outcome);
    if (!previous) return [];
    const report = cell.simulateFeedback(problem, previous);
    // The target and tolerance are in the question too, so the feedback need not be their source.
    const reportedNumbers = parseNumbers(report ? cell.task.feedback(problem, report) : "").filter(
      (value) => value !== problem.target && value !== cell.spec.tolerance,
    );
    function getKind(): RevisionKind {
      if (!answer || !outcome) return "unusable";
      if (confirmsLastAnswer(attempts, round)) return "confirmed";
      if (isSameAnswer(answer, previous?.answer)) return "repeated";
      if (exampleAnswers.some((example) => isSameAnswer(answer, example))) return "copiedExample";
      const isCopied = Object.entries(answer).some(
        ([name, value]) => value !== previous?.answer?.[name] && reportedNumbers.includes(value),
      );
      return isCopied ? "copiedFeedback" : "other";
    }
    const isCutOff =
      reply?.proseTruncated || reply?.cut === "truncated" || reply?.cut === "overflow";
    return { kind: getKind(), isCutOff };
  });
}

/** One row for each cell of throws that has trials in which a model revises its answers. */
export async function revisionKinds(runs: Run | Run[]): Promise<RevisionKinds[]> {
  const cells = (await loadThrowCells(runs)).filter(({ trials }) => trials.length > 0);
  return cells.map((cell) => {
    const exampleAnswers = indexExampleAnswers(cell);
    const replies = cell.trials.flatMap((trial) =>
      classifyReplies(
        cell,
        trial,
        trial.shown.flatMap((index) => exampleAnswers.get(index) ?? []),
      ),
    );
    const counts = Object.fromEntries(
      KINDS.map((kind) => [kind, sum(replies, (reply) => Number(reply.kind === kind))]),
    ) as Record<RevisionKind, number>;
    return {
      ...cell.label,
      trials: cell.trials.length,
      replies: replies.length,
      ...counts,
      cutOff: replies.filter(({ isCutOff }) => isCutOff).length,
    };
  });
}

const formatCountAndShare = (count: number, total: number): string =>
  total > 0 ? `${count} (${Math.round((100 * count) / total)}%)` : "–";

export const readableRevisionKinds = (rows: readonly RevisionKinds[]): ReadableRow[] =>
  dropEmptyColumns(
    rows.map((row) => ({
      ...formatCellLabel(row),
      replies: row.replies,
      ...Object.fromEntries(
        KINDS.map((kind) => [KIND_TITLES[kind], formatCountAndShare(row[kind], row.replies)]),
      ),
      "cut off": formatCountAndShare(row.cutOff, row.replies),
    })),
  );
