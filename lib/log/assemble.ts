import { isFinalAttempt } from "../trial/loop.js";
import type { Attempt, Policy } from "../trial/method.js";
import { hashJson } from "./fingerprint.js";
import type { AttemptLine } from "./format.js";

/** An attempt line, with its source. */
export interface LineEntry {
  line: AttemptLine;
  attempt: Attempt;
  file: string;
  lineNumber: number;
}

/** The entries of rounds 0 to n of one execution of a trial. */
export type Chain = LineEntry[];

export const getAttempts = (chain: Chain): Attempt[] => chain.map(({ attempt }) => attempt);

/** The `resumedFrom` value of the line that continues `attempts`. */
export const hashAttempts = (attempts: readonly Attempt[]): string =>
  hashJson(
    attempts.map(({ reply, answer, toolResults }) => [
      reply?.text,
      toolResults ? reply?.toolCalls : answer,
    ]),
  );

/**
 * Links the lines of one trial into chains. Merged directories can hold several executions of a
 * trial, and a resumed execution can span files.
 */
export class TrialAssembler {
  readonly entries: LineEntry[] = [];
  /** One chain for each linked entry, which is its last element. */
  readonly #chains: Chain[] = [];
  #unlinkedEntries: LineEntry[] = [];

  constructor(readonly policy: Policy) {}

  /** Returns the finished chain, if `entry` completes one. */
  add(entry: LineEntry): Chain | undefined {
    this.entries.push(entry);
    if (this.#unlinkedEntries.length === 0) {
      const parent = this.#findParent(entry, true);
      if (parent) return this.#extendChain(parent, entry);
    }
    this.#unlinkedEntries.push(entry);
    return this.#linkEntries(true);
  }

  /** Links what remains by round alone, as in format 1 or after an edit that `verify` will report. */
  finish(): Chain | undefined {
    return this.#linkEntries(false);
  }

  /** The longest chain, from which the trial resumes. */
  getLongestChain(): Chain {
    return this.#chains.reduce(
      (longest, chain) => (chain.length > longest.length ? chain : longest),
      [],
    );
  }

  hasUnlinkedEntries(): boolean {
    return this.#unlinkedEntries.length > 0;
  }

  #linkEntries(checksDigest: boolean): Chain | undefined {
    const entries = this.#unlinkedEntries;
    if (entries.length > 1) entries.sort((a, b) => a.line.round - b.line.round);
    for (const entry of entries) {
      const parent = this.#findParent(entry, checksDigest);
      if (!parent) continue;
      this.#unlinkedEntries = this.#unlinkedEntries.filter((other) => other !== entry);
      const finishedChain = this.#extendChain(parent, entry);
      if (finishedChain) return finishedChain;
    }
    return undefined;
  }

  /** Returns the new chain, if `entry` finishes it. */
  #extendChain(parent: Chain, entry: LineEntry): Chain | undefined {
    const chain = [...parent, entry];
    this.#chains.push(chain);
    return isFinalAttempt(this.policy, getAttempts(chain), entry.line.round) ? chain : undefined;
  }

  #findParent({ line, file }: LineEntry, checksDigest: boolean): Chain | undefined {
    if (line.round === 0) return [];
    const candidates = this.#chains.filter((chain) => chain.length === line.round);
    if (checksDigest && line.resumedFrom !== undefined)
      return candidates.find((chain) => hashAttempts(getAttempts(chain)) === line.resumedFrom);
    const inSameFile = candidates.filter((chain) => chain[line.round - 1].file === file);
    return inSameFile.at(-1) ?? candidates[0];
  }
}
