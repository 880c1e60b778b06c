// A task family in strict TypeScript: tune a pendulum under a gravity that each trial hides.
//   simlm run --plugin examples/family.ts --task pendulum --method random,rescale
// Node 22.18 and later load this file directly. For an earlier version, compile it first.
import {
  type Attempt,
  type Field,
  InputError,
  type Method,
  type MetricSpec,
  type Move,
  type Plugin,
  type ReplyForm,
  type Rules,
  type Task,
  type TaskFamily,
  type Trial,
} from "simlm";
import { z } from "zod";

const specSchema = z.object({
  kind: z.literal("plugin:pendulum"),
  name: z.string(),
  experiment: z.string(),
  /** The maximum error of a successful period, in seconds. */
  precision: z.number(),
});
type Spec = z.infer<typeof specSchema>;
/** The question states `period` (s), but not `gravity` (m/s²). */
type Problem = { period: number; gravity: number };
type Detail = { period: number };

const DEFAULT_PRECISION = 0.01;
const FIELDS: Field[] = [{ name: "length", units: ["m"] }];
const METRICS: MetricSpec[] = [
  { name: "periodError", unit: "s", reduce: "scored", cap: 2 },
  { name: "withinTenPercent", unit: "", reduce: "any" },
];

const createTask = ({ name, precision }: Spec): Task<Problem, Detail> => ({
  name,
  briefing: "You choose the length of a simple pendulum, in m. Gravity is from 4 to 20 m/s^2.",
  fields: FIELDS,
  metrics: METRICS,
  draw: (random) => ({ period: Math.round(10 + 20 * random()) / 10, gravity: 4 + 16 * random() }),
  question: ({ period }) => `Make its period ${period} s, to within ${precision} s.`,
  simulate(problem, { length }) {
    if (length <= 0) throw new InputError("The length must be positive.");
    const period = 2 * Math.PI * Math.sqrt(length / problem.gravity);
    const periodError = Math.abs(period - problem.period);
    return {
      verdict: periodError <= precision ? "success" : "miss",
      metrics: { periodError, withinTenPercent: periodError <= 0.1 * problem.period },
      detail: { period },
    };
  },
  feedback: (_, { detail }) => `The period was ${detail.period.toFixed(3)} s.`,
  randomAnswer: (random) => ({ length: 0.1 + 5 * random() }),
});

/** The length is proportional to the square of the period, so one measurement determines it. */
function rescaleLength({ problem }: Trial, attempts: readonly Attempt[]): Move {
  const { answer, outcome } = attempts.at(-1) ?? {};
  if (!answer || !outcome) return { answer: { length: 1 } };
  const ratio = (problem as Problem).period / (outcome.detail as Detail).period;
  return { answer: { length: answer.length * ratio ** 2 } };
}

/** Asks the model for its estimate of gravity, and computes the length from that. */
const estimateGravity: Method = {
  name: "estimate-gravity",
  policy: ({ answers }: Rules) => ({
    answers,
    history: "kept",
    feedback: "simulation",
    stops: "success",
    scored: "best",
  }),
  form: ({ problem }): ReplyForm => ({
    instructions: 'your estimate as a JSON object: {"gravity": <number>}',
    properties: { gravity: { type: "number" } },
    read({ gravity }) {
      if (typeof gravity !== "number") return undefined;
      const length = gravity * ((problem as Problem).period / (2 * Math.PI)) ** 2;
      return { plan: { gravity }, answer: { length } };
    },
  }),
};

const pendulum: TaskFamily<Spec, { precision: number }> = {
  kind: "plugin:pendulum",
  version: 1,
  specSchema,
  optionSchemas: { precision: z.number().positive() },
  methods: [{ name: "rescale", answers: 2, move: rescaleLength }, estimateGravity],
  listTaskNames: () => ["pendulum"],
  resolveSpec: (name, { options }) => ({
    kind: "plugin:pendulum",
    name,
    experiment: name,
    precision: options.precision ?? DEFAULT_PRECISION,
  }),
  getOptionDefaults: () => ({ precision: DEFAULT_PRECISION }),
  createTask,
};

export default { families: [pendulum] } satisfies Plugin;
