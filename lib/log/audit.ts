import { findDifferences } from "../core/json-diff.js";
import { buildCellConfig, resolveRules } from "../experiment/cell-config.js";
import { type CellPlan, getCellKey, getTrialKey } from "../experiment/manifest.js";
import { isSolver } from "../experiment/registry.js";
import type { TrialFactory } from "../experiment/trial-factory.js";
import { parseVariant } from "../experiment/variant.js";
import { VERSIONS } from "../experiment/versions.js";
import type { TaskSpec } from "../tasks/families.js";
import { isBuiltInTask, resolveTaskSpec } from "../tasks/names.js";
import { findEngine, listWarmUpTasks } from "../tasks/specs.js";
import { buildNextMessages, getReplyForm } from "../trial/conversation.js";
import { evaluateMove } from "../trial/loop.js";
import type { Attempt, Method, Move, Solver, ToolResult, Trial } from "../trial/method.js";
import { parseMove } from "../trial/tool-calls.js";
import { migratePolicy, migrateTask } from "./migrate.js";
import { convertToVersion1, omitExamples } from "./prompts-v1.js";
import type { StoredTrial } from "./reader.js";

/** The largest accepted difference between a stored and a recomputed number (m or s). */
const TOLERANCE = 1e-6;

export interface Finding {
  /** `drift`: a later parser or engine gives a different result. The stored score still counts. */
  kind: "failure" | "drift";
  where: string;
  what: string;
}

/** The first difference between the stored and the recomputed values, as zero or one finding. */
function compareFields(
  where: string,
  stored: object,
  expected: object,
  isCurrent = true,
): Finding[] {
  const [difference] = findDifferences(stored, expected, { tolerance: TOLERANCE });
  if (difference === undefined) return [];
  const what = `${difference.path} is stored as ${difference.left}, but should be ${difference.right}`;
  return [{ kind: isCurrent ? "failure" : "drift", where, what }];
}

/** Checks a cell's task, policy and warm-up against its protocol, names and variant. */
export function auditCell(trialFactory: TrialFactory, cell: CellPlan): Finding[] {
  const isMigrated = trialFactory.manifest.format === 1;
  const { protocol } = trialFactory.manifest;
  const { plugins } = trialFactory;
  const options = parseVariant(cell.variant);
  const buildSpec = (name: string): TaskSpec => {
    if (!isBuiltInTask(name)) return trialFactory.getSpec(name);
    const spec = resolveTaskSpec(name, options, protocol);
    return isMigrated ? migrateTask(spec).spec : spec;
  };
  const task = buildSpec(cell.task);
  const buildConfig = (method: string): ReturnType<typeof buildCellConfig> => {
    const config = buildCellConfig(
      trialFactory.getMethod({ ...cell, method }),
      resolveRules(task, { options, protocol, plugins }),
    );
    return isMigrated ? { ...config, policy: migratePolicy(config.policy) } : config;
  };
  const { source, policy, sampling, advice } = cell;
  const findings = compareFields(
    getCellKey(cell),
    { task: trialFactory.getSpec(cell.task), source, policy, sampling, advice },
    { task, ...buildConfig(cell.method) },
  );
  if (cell.examples === 0) return findings;

  const warmUp = trialFactory.getWarmUp(cell);
  const expected = buildConfig(warmUp.method);
  // A warm-up draws its own targets, so the variant of a varied-target cell omits `target`.
  const omitTarget = (spec: TaskSpec): object => ({ ...spec, target: undefined });
  return findings.concat(
    compareFields(
      `warm-up of ${getCellKey(cell)}`,
      { ...warmUp, tasks: warmUp.tasks.map((name) => omitTarget(trialFactory.getSpec(name))) },
      {
        ...warmUp,
        tasks: listWarmUpTasks(task, plugins).map((name) => omitTarget(buildSpec(name))),
        policy: expected.policy,
        sampling: expected.sampling,
      },
    ),
  );
}

/** Each tool result, reduced to the field `name`. */
const selectField = (
  toolResults: Attempt["toolResults"],
  name: keyof ToolResult,
): ToolResult[] | undefined => toolResults?.map((result) => ({ [name]: result[name] }));

function replayMove(
  trial: Trial,
  method: Method | Solver,
  earlier: Attempt[],
  { reply }: Attempt,
): Move {
  if (isSolver(method)) return method.move(trial, earlier);
  return reply ? parseMove(trial, reply, getReplyForm(method, trial), earlier) : {};
}

/** Replays a stored trial from its replies, and reports each field that differs. */
export function auditTrial(
  trialFactory: TrialFactory,
  stored: StoredTrial,
  { policy, sampling }: Pick<CellPlan, "policy" | "sampling">,
): Finding[] {
  const { versions } = trialFactory.manifest;
  const engine = findEngine(trialFactory.getSpec(stored.task), trialFactory.plugins);
  const isEngineCurrent = !engine || versions.engines[engine.name] === engine.version;
  const isParserCurrent = versions.parser === VERSIONS.parser;
  const trial = trialFactory.createTrial(stored, policy);
  const method = trialFactory.getMethod(stored);
  const trialKey = getTrialKey(stored);
  const findings = compareFields(
    trialKey,
    { problem: stored.problem, shown: stored.shown },
    { problem: trial.problem, shown: trial.examples.map(({ index }) => index) },
    isEngineCurrent,
  );
  for (const [round, attempt] of stored.attempts.entries()) {
    const where = `${trialKey}, round ${round}`;
    const earlier = stored.attempts.slice(0, round);
    const { sent, reply, answer, plan, done, fault, outcome, decoy, toolResults } = attempt;
    const simulated = evaluateMove(
      trial,
      { reply, answer, done, toolResults: selectField(toolResults, "answer") },
      earlier,
    );
    const move = replayMove(trial, method, earlier, attempt);
    findings.push(
      ...compareFields(
        where,
        { outcome, decoy, toolResults: selectField(toolResults, "outcome") },
        {
          outcome: simulated.outcome,
          decoy: simulated.decoy,
          toolResults: selectField(simulated.toolResults, "outcome"),
        },
        isEngineCurrent,
      ),
      ...compareFields(
        where,
        {
          answer,
          plan,
          done,
          hasReply: reply !== undefined,
          toolResults: selectField(toolResults, "answer"),
        },
        {
          answer: move.answer,
          plan: move.plan,
          done: move.done,
          hasReply: !isSolver(method),
          toolResults: selectField(move.toolResults, "answer"),
        },
        isParserCurrent,
      ),
    );
    const messages =
      isSolver(method) || !sampling
        ? undefined
        : buildNextMessages(trial, method, sampling, earlier);
    if (versions.prompts === 1) {
      const expected = isSolver(method)
        ? undefined
        : messages && convertToVersion1(messages, trial, getReplyForm(method, trial), earlier);
      const failures = compareFields(
        where,
        { sent: omitExamples(sent) },
        { sent: omitExamples(expected) },
      );
      findings.push(
        ...(failures.length > 0
          ? failures
          : compareFields(where, { sent }, { sent: expected }, trial.examples.length === 0)),
      );
    }
    // `fault` is shown to the model, so its wording belongs to the version of the prompts.
    if (versions.prompts !== VERSIONS.prompts) continue;
    const expected = {
      fault: simulated.fault ?? move.fault,
      toolResults: move.toolResults?.map((result, index) => ({
        fault: result.fault ?? simulated.toolResults?.[index]?.fault,
      })),
      sent: messages,
    };
    findings.push(
      ...compareFields(
        where,
        { fault, sent, toolResults: selectField(toolResults, "fault") },
        expected,
        isParserCurrent && isEngineCurrent,
      ),
    );
  }
  return findings;
}
