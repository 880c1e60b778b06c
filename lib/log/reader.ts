import { groups } from "d3-array";
import { InputError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { getTrialKey, MANIFEST_FILE, type Manifest, type TrialId } from "../experiment/manifest.js";
import { isFinalAttempt } from "../trial/loop.js";
import type { Attempt, Policy } from "../trial/method.js";
import type { Reply } from "../trial/model.js";
import type { Outcome } from "../trial/task.js";
import { getMaxCalls } from "../trial/tool-calls.js";
import { type Chain, getAttempts, type LineEntry, TrialAssembler } from "./assemble.js";
import { type AttemptLine, checkLine, type FailureLine } from "./format.js";
import { memoizeByGroup } from "./group-cache.js";
import type { LineSelection } from "./line-selection.js";
import { type GroupPlan, indexFingerprints, indexPlan } from "./plan-index.js";

export interface StoredTrial extends TrialId {
  problem: unknown;
  /** The warm-up trials that were shown as examples. */
  shown: number[];
  attempts: Attempt[];
}

export interface Run {
  /** The name of its directory. */
  name: string;
  manifest: Manifest;
  /** Finished trials in a fixed order, whatever order they ran in. Warm-up trials come first. */
  trials: StoredTrial[];
  /** Unfinished trials, with their stored attempts. */
  unfinished: StoredTrial[];
  /** The trial of each call that failed even after its retries. */
  failures: FailureLine[];
  /** Lines that repeat an attempt already read, or follow their trial's end. No score uses them. */
  surplus: string[];
  /** The attempts of unfinished executions that another file's execution replaced. Never scored. */
  superseded?: Attempt[];
}

/** Returns the part of a finished trial to retain, which bounds the memory for a large run. */
export type TrialFilter = (trial: StoredTrial) => StoredTrial | undefined;

function stripDetail({ verdict, error, unfinished, credit, metrics }: Outcome): Outcome {
  // Absent fields are omitted here and below, since a large run retains millions of these objects.
  if (!unfinished && !credit && !metrics) return { verdict, error, detail: null };
  return { verdict, error, unfinished, credit, metrics, detail: null };
}

function stripReply(reply: Reply): Reply {
  const { toolCalls, cut, proseTruncated, usage, servedBy, servedModel, dropped } = reply;
  if (!toolCalls && !cut && !proseTruncated && !dropped)
    return { text: "", usage, servedBy, servedModel };
  return {
    text: "",
    toolCalls,
    cut,
    proseTruncated,
    usage,
    servedBy,
    servedModel,
    dropped,
  } satisfies Record<Exclude<keyof Reply, "reasoning" | "providerState">, unknown>;
}

function stripAttempt(attempt: Attempt): Attempt {
  const { answer, plan, done, decoy, toolResults } = attempt;
  const reply = attempt.reply && stripReply(attempt.reply);
  const outcome = attempt.outcome && stripDetail(attempt.outcome);
  if (!plan && !done && !decoy && !toolResults) return { reply, answer, outcome };
  return {
    reply,
    answer,
    plan,
    done,
    outcome,
    decoy: decoy && { answer: decoy.answer, outcome: stripDetail(decoy.outcome) },
    toolResults: toolResults?.map((result) => ({
      answer: result.answer,
      outcome: result.outcome && stripDetail(result.outcome),
    })),
    // A new field of `Attempt` fails this check. It must also be added to `extractAttempt`.
  } satisfies Record<Exclude<keyof Attempt, "sent" | "fault">, unknown>;
}

function createStoredTrial(
  { task, method, examples, index, warmUp, problem, shown = [] }: AttemptLine | StoredTrial,
  attempts: Attempt[],
): StoredTrial {
  return warmUp
    ? { task, method, examples, index, warmUp, problem, shown, attempts }
    : { task, method, examples, index, problem, shown, attempts };
}

/** Retains what scoring requires, without prompts, reply text or simulator details. */
export const stripText: TrialFilter = (trial) =>
  createStoredTrial(trial, trial.attempts.map(stripAttempt));

const formatLocation = (file: string, lineNumber: number): string => `${file}, line ${lineNumber}`;

function parseLine(text: string, location: string, lineNumber: number): AttemptLine | FailureLine {
  try {
    return checkLine(parseJson(text, location), location);
  } catch (error) {
    if (lineNumber > 1 || !(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message}\nEvery .jsonl file in a run's directory is read. If this file is not part of the run, move it.`,
    );
  }
}

function extractAttempt(line: AttemptLine): Attempt {
  // A loop over the keys, or rest destructuring, is several times slower.
  const attempt: Attempt = {};
  const { sent, reply, answer, plan, done, toolResults, fault, outcome, decoy } = line;
  if (sent) attempt.sent = sent;
  if (reply) attempt.reply = reply;
  if (answer) attempt.answer = answer;
  if (plan) attempt.plan = plan;
  if (done) attempt.done = done;
  if (toolResults) attempt.toolResults = toolResults;
  if (fault !== undefined) attempt.fault = fault;
  if (outcome) attempt.outcome = outcome;
  if (decoy) attempt.decoy = decoy;
  return attempt;
}

/** The trials of one cell, or the warm-up trials of one task and method. */
interface Group {
  plan: GroupPlan;
  fingerprint?: string;
  /**
   * By trial index. Once a trial is finished, the file of each round replaces its assembler. Deleting
   * the entry would leave the assembler in the map's discarded tables, and so in V8's old heap.
   */
  trials: Map<number, TrialAssembler | string[]>;
}

const getFiles = (chain: Chain): string[] => chain.map(({ file }) => file);

function checkFingerprint(
  { fingerprint }: AttemptLine | FailureLine,
  expected: string | undefined,
  location: string,
): void {
  if (fingerprint === expected) return;
  throw new InputError(
    `${location} has fingerprint ${fingerprint ?? "none"}, but ${MANIFEST_FILE} gives ${expected ?? "none"}. ` +
      "The line was written with another model or other settings. Move its file to its own run.",
  );
}

/** Assembles lines into trials. The lines may come from any number of files, in any order. */
export class RunReader {
  readonly #run: Required<Run>;
  readonly #findGroup: (id: TrialId) => Group | undefined;
  readonly #groups: Group[] = [];
  /** The current file, shared by the finished trials whose lines are all in it. */
  #currentFiles: string[] = [];
  /** By file and trial key. */
  readonly #supersededAttempts = new Map<string, Attempt[]>();
  /** The model identifier that every reply read so far has, if any has one. */
  servedModel?: string;

  constructor(
    name: string,
    manifest: Manifest,
    private readonly filterTrial: TrialFilter = (trial) => trial,
    private readonly selection?: LineSelection,
  ) {
    const emptyLists = { trials: [], unfinished: [], failures: [], surplus: [], superseded: [] };
    this.#run = { name, manifest, ...emptyLists };
    const findPlan = indexPlan(manifest);
    const getFingerprint = indexFingerprints(manifest);
    this.#findGroup = memoizeByGroup((id) => {
      const plan = findPlan(id);
      const group = plan && { plan, fingerprint: getFingerprint(id), trials: new Map() };
      if (group) this.#groups.push(group);
      return group;
    });
  }

  /** Reads one file, from chunks of text of any size. */
  async addFile(file: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<void> {
    this.#currentFiles = [file];
    let tail = "";
    let lineNumber = 0;
    for await (const chunk of chunks) {
      const lines = chunk.split("\n");
      lines[0] = tail + lines[0];
      tail = lines.pop() ?? "";
      for (const line of lines) this.#addLine(line.trim(), file, ++lineNumber);
    }
    if (isCompleteLine(tail)) this.#addLine(tail.trim(), file, lineNumber + 1);
  }

  #addLine(text: string, file: string, lineNumber: number): void {
    if (text === "" || this.selection?.mayInclude(text) === false) return;
    const location = formatLocation(file, lineNumber);
    const line = parseLine(text, location, lineNumber);
    if (this.selection?.includes(line) === false) return;
    const group = this.#findGroup(line);
    if (group === undefined || line.index >= (group.plan.cell?.trials ?? Infinity)) {
      throw new InputError(
        `${location} holds trial ${getTrialKey(line)}, which ${MANIFEST_FILE} does not plan.`,
      );
    }
    if (!("failure" in line) || line.held) checkFingerprint(line, group.fingerprint, location);
    if ("failure" in line) {
      this.#run.failures.push(line);
      return;
    }
    this.#checkServedModel(line, location);
    const { policy } = group.plan;
    const entry = { line, attempt: extractAttempt(line), file, lineNumber };
    const assembler = group.trials.get(line.index) ?? new TrialAssembler(policy);
    if (Array.isArray(assembler)) {
      this.#discardEntry(entry, assembler, policy);
      return;
    }
    if (line.round >= getMaxCalls(policy)) {
      throw new InputError(
        `${location} holds round ${line.round}, but its trial allows ${getMaxCalls(policy)} answers.`,
      );
    }
    const chain = assembler.add(entry);
    if (chain) this.#addFinishedTrial(group, assembler, chain);
    else group.trials.set(line.index, assembler);
  }

  #checkServedModel({ reply }: AttemptLine, location: string): void {
    this.servedModel ||= reply?.servedModel;
    if (!reply?.servedModel || reply.servedModel === this.servedModel) return;
    throw new InputError(
      `The replies come from different served models: ${location} has ${JSON.stringify(reply.servedModel)}, ` +
        `but earlier lines have ${JSON.stringify(this.servedModel)}. Move each model's files to its own run.`,
    );
  }

  #addFinishedTrial({ trials }: Group, assembler: TrialAssembler, chain: Chain): void {
    const isInCurrentFile = chain.every(({ file }) => file === this.#currentFiles[0]);
    trials.set(chain[0].line.index, isInCurrentFile ? this.#currentFiles : getFiles(chain));
    const trial = this.filterTrial(this.#selectChain(assembler, chain));
    if (trial) this.#run.trials.push(trial);
  }

  /** Builds the trial from `chain`, and discards the assembler's other entries. */
  #selectChain({ entries, policy }: TrialAssembler, chain: Chain): StoredTrial {
    for (const entry of entries)
      if (!chain.includes(entry)) this.#discardEntry(entry, getFiles(chain), policy);
    return createStoredTrial(chain[0].line, getAttempts(chain));
  }

  /**
   * An interrupted execution in another file is normal after a merge. A line that repeats a round in
   * the selected execution's file, or finishes the trial a second time, is surplus.
   */
  #discardEntry(entry: LineEntry, selectedFiles: string[], policy: Policy): void {
    const { line, attempt, file, lineNumber } = entry;
    const key = `${file}/${getTrialKey(line)}`;
    const attempts = [...(this.#supersededAttempts.get(key) ?? []), attempt];
    const isSurplus =
      file === (selectedFiles[line.round] ?? selectedFiles.at(-1)) ||
      line.round + 1 >= getMaxCalls(policy) ||
      isFinalAttempt(policy, attempts, attempts.length - 1);
    if (isSurplus) this.#run.surplus.push(formatLocation(file, lineNumber));
    else this.#supersededAttempts.set(key, attempts);
  }

  #finishTrial(group: Group, assembler: TrialAssembler): void {
    const finishedChain = assembler.finish();
    const chain = finishedChain ?? assembler.getLongestChain();
    if (finishedChain) this.#addFinishedTrial(group, assembler, chain);
    else if (assembler.hasUnlinkedEntries()) {
      const key = getTrialKey(assembler.entries[0].line);
      throw new InputError(
        `Run "${this.#run.name}" lacks round ${chain.length} of trial ${key}, yet has later ones. Is a file missing?`,
      );
    } else this.#run.unfinished.push(this.#selectChain(assembler, chain));
  }

  finish(): Run {
    for (const group of this.#groups)
      for (const assembler of group.trials.values())
        if (!Array.isArray(assembler)) this.#finishTrial(group, assembler);
    this.#run.superseded = [...this.#supersededAttempts.values()].flat();
    // Each group's trials are nearly in order, so they sort faster apart than interleaved.
    const trialsByOrder = groups(this.#run.trials, (id) => this.#findGroup(id)?.plan.order ?? 0);
    const trials = trialsByOrder
      .sort(([a], [b]) => a - b)
      .flatMap(([, groupTrials]) => groupTrials.sort((a, b) => a.index - b.index));
    return { ...this.#run, trials };
  }
}

/** Whether a file's last line, which has no newline, is complete. A crash can truncate it. */
export function isCompleteLine(lastLine: string): boolean {
  try {
    JSON.parse(lastLine.trim());
    return true;
  } catch {
    return false;
  }
}

/** The files that hold a run's lines, in the order in which they are read. */
export const listLineFiles = (names: string[]): string[] =>
  names
    .filter((name) => name.endsWith(".jsonl") && !name.startsWith("."))
    .sort()
    .reverse();
