import { z } from "zod";
import { InputError, requireOneOf } from "../core/errors.js";
import { roundToSignificant } from "../core/format.js";
import { isRecord } from "../core/json.js";
import { createRandom } from "../core/random.js";
import { nameSchema, parseWithSchema } from "../core/schema.js";
import {
  type MapAxis,
  type MapMetric,
  type MapSimulator,
  type MapSystem,
  PROBABILITY_METRIC,
  STATUS_CODES,
} from "../sweep/system.js";
import { ERROR_METRIC, getMetricValue } from "../trial/metrics.js";
import type { Outcome, Task } from "../trial/task.js";

const intervalSchema = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, "expected ascending order");
const labelShape = { name: nameSchema, label: nameSchema.optional(), unit: z.string().optional() };
const declarationSchema = z.strictObject({
  axes: z
    .array(
      z.strictObject({
        ...labelShape,
        limits: intervalSchema.optional(),
        range: intervalSchema.optional(),
        value: z.number().optional(),
        noise: z.number().nonnegative().optional(),
      }),
    )
    .optional(),
  metrics: z
    .array(
      z.strictObject({
        ...labelShape,
        scale: z.enum(["sequential", "diverging", "log", "probability"]).optional(),
        domain: intervalSchema.optional(),
        tolerance: z.number().nonnegative().optional(),
      }),
    )
    .optional(),
});
/** Overrides, by name, for the axes and metrics that are derived from a task. A new metric is read from `Outcome.metrics`. */
export type MapDeclaration = z.infer<typeof declarationSchema>;

const VERDICTS = ["miss", "success", "fatal"];
const RANGE_SAMPLE_SIZE = 2000;
/** The default noise of a field, as a fraction of the width of its range. */
const NOISE_FRACTION = 0.005;

/** Each field ranges over the values of `randomAnswer`, rounded to two digits of their spread. */
function listAnswerAxes(task: Task): MapAxis[] {
  const random = createRandom("map-range");
  const answers = Array.from({ length: RANGE_SAMPLE_SIZE }, () => task.randomAnswer(random));
  return task.fields.map(({ name, units }) => {
    const values = answers.map((answer) => answer[name]);
    const bounds = [Math.min(...values), Math.max(...values)];
    const step = 10 ** Math.floor(Math.log10((bounds[1] - bounds[0] || 1) / 5));
    const [low, high] = bounds.map((bound) =>
      roundToSignificant(Math.round(bound / step) * step, 12),
    );
    return {
      name,
      label: name,
      unit: units?.[0] ?? "",
      range: [low, high],
      value: roundToSignificant((low + high) / 2, 12),
      noise: roundToSignificant(NOISE_FRACTION * (high - low), 1),
    };
  });
}

const PROBLEM_PREFIX = "problem.";

/** Each number at the top level of the problem can be an axis, such as `problem.target`. */
const listProblemAxes = (problem: unknown): MapAxis[] =>
  Object.entries(isRecord(problem) ? problem : {}).flatMap(([key, value]): MapAxis[] => {
    if (typeof value !== "number") return [];
    const halfWidth = Math.abs(value) / 2 || 1;
    return [
      {
        name: PROBLEM_PREFIX + key,
        label: key,
        unit: "",
        range: [value - halfWidth, value + halfWidth],
        value,
      },
    ];
  });

function listTaskMetrics({ metrics = [ERROR_METRIC] }: Task): MapMetric[] {
  const measured = metrics.map(
    ({ name, unit, reduce }): MapMetric =>
      reduce === "any"
        ? { name, label: name, unit, scale: "categorical", categories: ["false", "true"] }
        : { name, label: name, unit, scale: "sequential" },
  );
  const sensitivity = measured
    .filter(({ categories }) => categories === undefined)
    .slice(0, 1)
    .map(
      ({ name, unit }): MapMetric => ({
        name: "sensitivity",
        label: `Largest change in ${name}`,
        unit,
        scale: "log",
        underNoise: { quantity: name, statistic: "max-change" },
      }),
    );
  const verdict: MapMetric = {
    name: "verdict",
    label: "Verdict",
    unit: "",
    scale: "categorical",
    categories: VERDICTS,
  };
  return [
    ...measured,
    verdict,
    ...sensitivity,
    { ...PROBABILITY_METRIC, underNoise: { quantity: SUCCESS_QUANTITY, statistic: "mean" } },
  ];
}

/** No metric has an empty name, so this cannot hide one. */
const SUCCESS_QUANTITY = "";

function readQuantity(outcome: Outcome, quantity: string): number {
  if (quantity === SUCCESS_QUANTITY) return Number(outcome.verdict === "success");
  if (quantity === "verdict") return VERDICTS.indexOf(outcome.verdict);
  return Number(getMetricValue(outcome, quantity));
}

function createTaskSimulator(
  task: Task,
  problem: unknown,
  axes: MapAxis[],
  quantity: string,
): MapSimulator {
  const fieldCount = task.fields.length;
  return {
    status: 0,
    simulate(point) {
      const entries = axes.map(({ name }, index) => [
        index < fieldCount ? name : name.slice(PROBLEM_PREFIX.length),
        point[index],
      ]);
      const answer = Object.fromEntries(entries.splice(0, fieldCount));
      const changedProblem =
        entries.length > 0 ? { ...(problem as object), ...Object.fromEntries(entries) } : problem;
      try {
        const outcome = task.simulate(changedProblem, answer);
        const value = readQuantity(outcome, quantity);
        this.status =
          STATUS_CODES[
            Number.isFinite(value) ? "ok" : outcome.unfinished ? "unfinished" : "not-measured"
          ];
        return value;
      } catch (error) {
        // By name, because a plugin may import another copy of the class.
        if (!(error instanceof Error) || error.name !== "InputError") throw error;
        this.status = STATUS_CODES["invalid-answer"];
        return Number.NaN;
      }
    },
  };
}

/** A system for one problem of any task, over the fields of its answer and the numbers of the problem. */
export function createTaskSystem(
  task: Task,
  { problem, index }: { problem: unknown; index: number },
  declaration: MapDeclaration = {},
): MapSystem {
  const declared = parseWithSchema(
    declarationSchema,
    declaration,
    `Invalid declareMap result for "${task.name}":`,
  );
  const declaredNames = declared.axes?.map(({ name }) => name) ?? [];
  const candidates = [...listAnswerAxes(task), ...listProblemAxes(problem)];
  for (const name of declaredNames)
    requireOneOf(
      "declared axis",
      name,
      candidates.map((axis) => axis.name),
    );
  // `simulate` may ignore a number of the problem, so it is an axis only if declared, or if the answer has one field.
  const axes = candidates.filter(
    ({ name }, axisIndex) =>
      axisIndex < task.fields.length || task.fields.length < 2 || declaredNames.includes(name),
  );
  const axisNames = axes.map(({ name }) => name);
  for (const axis of declared.axes ?? []) Object.assign(axes[axisNames.indexOf(axis.name)], axis);
  if (axes.length < 2)
    throw new InputError(
      `A map needs two axes, but the answer and the problem of "${task.name}" have ${axes.length}.`,
    );
  const metrics = listTaskMetrics(task);
  for (const metric of declared.metrics ?? []) {
    const existing = metrics.find(({ name }) => name === metric.name);
    if (existing) Object.assign(existing, metric);
    else metrics.push({ label: metric.name, unit: "", scale: "sequential", ...metric });
  }
  return {
    name: `task:${task.name}`,
    optionNames: [],
    defaultAxes: { x: axisNames[0], y: axisNames[1] },
    defaultSize: 200,
    resolveSettings: (settings) => settings,
    listAxes: () => axes,
    listMetrics: () => metrics,
    describeSettings: (settings, varyingNames) => [
      `task ${task.name}`,
      `problem ${index}`,
      ...axes
        .slice(task.fields.length)
        .filter(
          ({ name, value, noise }) =>
            noise === undefined &&
            !varyingNames.includes(name) &&
            (settings[name] ?? value) === value,
        )
        .map(({ name, value, unit }) => `${name} ${roundToSignificant(value, 6)} ${unit}`.trim()),
    ],
    formatArguments: (remaining) => ({
      flags: ["--task", task.name, "--problem", String(index)],
      remaining,
    }),
    prepare: () => undefined,
    createSimulator: (_, quantity) => createTaskSimulator(task, problem, axes, quantity),
  };
}

/** The declaration of an axis whose default range is all of its valid values. */
export const declareBoundedAxis = (
  name: string,
  label: string,
  unit: string,
  { min, max }: { min: number; max: number },
) => ({
  name,
  label,
  unit,
  limits: [min, max] as [number, number],
  range: [min, max] as [number, number],
});
