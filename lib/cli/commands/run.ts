import { constants } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { InputError } from "../../core/errors.js";
import { isRecord, type JsonObject } from "../../core/json.js";
import type { Estimate } from "../../runner/estimate.js";
import type { RunOptions, RunReport } from "../../runner/options.js";
import type { StudyReport } from "../../runner/study/options.js";
import { readPuzzle } from "../files.js";
import { collectNames, collectValues, parseNumber, parseNumberList } from "../options/parsers.js";
import { addPhysicsOptions, readTerrain, TERRAIN_HELP } from "../options/physics.js";
import { loadPlugins, PLUGIN_HELP } from "../options/plugins.js";
import { describeEstimate, printReport } from "../run-report.js";

type RunFlags = Omit<RunOptions, "examples" | "terrain" | "plugins" | "model"> & {
  config?: string;
  model?: string[];
  template?: string[];
  task?: string[];
  method?: string[];
  examples?: number[];
  terrain?: string;
  goal?: string;
  plugin?: string[];
  warmUpExamples?: number;
  warmUpMinExamples?: number;
  warmUpTrials?: number;
  warmUpMaxTrials?: number;
  dryRun?: boolean;
  json?: boolean;
};

/** Creates a parser for two numbers, such as `2/4`. */
const createPairParser =
  <Value>(syntax: string, createValue: (first: number, second: number) => Value) =>
  (text: string): Value => {
    const parts = text.split(/[,/]/);
    if (parts.length !== 2) throw new InvalidArgumentError(`The format is ${syntax}.`);
    return createValue(parseNumber(parts[0]), parseNumber(parts[1]));
  };

function parseExtraFields(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text.trim());
    if (isRecord(value)) return value as JsonObject;
  } catch {
    // The parser's message quotes the input, which may contain a secret.
  }
  throw new InputError("--extra is not valid JSON, or is not a JSON object.");
}

/** Parses each `NAME=TEXT` of --template. */
function parseTemplates(assignments: string[] = []): RunOptions["templates"] {
  const templates = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new InputError("--template takes NAME=TEXT, such as instruction=Think.");
    if (templates.has(name)) throw new InputError(`--template ${name} is given twice.`);
    templates.set(name, text);
  }
  return Object.fromEntries(templates);
}

/** Parses a limit. `none` removes the one that the manifest stores. */
const parseLimit = (text: string): number => (text === "none" ? Infinity : parseNumber(text));

/** npx forwards a Ctrl-C that the terminal has already delivered, within this interval. */
const DUPLICATE_SIGINT_WINDOW_MS = 1000;

/** Aborts at the first SIGINT or SIGTERM. A second signal exits the process. */
function createInterruptSignal(onInterrupt: () => void): AbortSignal {
  const controller = new AbortController();
  let interruptTime: number | undefined;
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      if (interruptTime === undefined) {
        interruptTime = Date.now();
        onInterrupt();
        controller.abort();
      } else if (name === "SIGTERM" || Date.now() - interruptTime > DUPLICATE_SIGINT_WINDOW_MS)
        process.exit(128 + constants.signals[name]);
    });
  }
  return controller.signal;
}

async function buildRunOptions(
  preset: string | undefined,
  flags: RunFlags,
): Promise<Omit<RunOptions, "model">> {
  const {
    config,
    model,
    template,
    task,
    method,
    terrain,
    goal,
    plugin,
    dryRun,
    json,
    ...otherFlags
  } = flags;
  const { warmUpExamples, warmUpMinExamples, warmUpTrials, warmUpMaxTrials, ...options } =
    otherFlags;
  return {
    ...options,
    preset,
    tasks: task,
    methods: method,
    terrain: terrain === undefined ? undefined : await readTerrain(terrain),
    puzzle: goal === undefined ? undefined : readPuzzle(goal),
    warmUp: {
      examples: warmUpExamples,
      minExamples: warmUpMinExamples,
      trials: warmUpTrials,
      maxTrials: warmUpMaxTrials,
    },
    templates: parseTemplates(template),
    plugins: await loadPlugins(plugin),
  };
}

/** The single run or the study that the command line selects. */
interface Experiment {
  estimate(): Promise<Estimate>;
  execute(
    callbacks: Pick<RunOptions, "signal" | "onEstimate" | "onProgress">,
  ): Promise<RunReport | StudyReport>;
}

async function selectExperiment(preset: string | undefined, flags: RunFlags): Promise<Experiment> {
  const options = await buildRunOptions(preset, flags);
  const models = [...new Set(flags.model)];
  if (flags.config === undefined && models.length < 2) {
    const { dryRun, run } = await import("../../runner/run.js");
    const runOptions = { ...options, model: models[0] };
    return {
      estimate: () => dryRun(runOptions),
      execute: (callbacks) => run({ ...runOptions, ...callbacks }),
    };
  }
  if (flags.config !== undefined && models.length > 0)
    throw new InputError(
      "--model cannot be used with --config. Add the model to the file's models.",
    );
  const { dryRunStudy, runStudy } = await import("../../runner/study/run.js");
  const study =
    flags.config === undefined
      ? { ...options, models: models.map((model) => ({ model })) }
      : await (await import("../study-file.js")).loadStudy(flags.config, options);
  return {
    estimate: () => dryRunStudy(study),
    execute: (callbacks) => runStudy({ ...study, ...callbacks }),
  };
}

async function runCommand(preset: string | undefined, flags: RunFlags): Promise<void> {
  const experiment = await selectExperiment(preset, flags);
  if (flags.dryRun) {
    const { formatTable } = await import("../../core/table.js");
    const estimate = await experiment.estimate();
    const rows = estimate.rows.map(({ cost, ...row }) =>
      estimate.cost === null ? row : { ...row, cost: cost?.toFixed(4) ?? "–" },
    );
    console.log(
      flags.json
        ? JSON.stringify(estimate, null, 2)
        : `${formatTable(rows, "text")}\n${describeEstimate(estimate)}`,
    );
    return;
  }
  const display = (await import("../progress.js")).createProgressDisplay();
  const signal = createInterruptSignal(() =>
    display.printLine("Storing the calls in flight. Press Ctrl-C again to discard them."),
  );
  // write-file-atomic undoes Node's ignoring of SIGXFSZ, so a file size limit would kill the process.
  process.on("SIGXFSZ", () => {});
  const report = await experiment
    .execute({
      signal,
      onEstimate: (estimate) => estimate.mostCalls > 0 && console.error(describeEstimate(estimate)),
      onProgress: display.update,
    })
    .finally(display.stop);
  if (flags.json) console.log(JSON.stringify(report, null, 2));
  printReport(report);
}

export const command = new Command("run")
  .description("Run trials on a model or a reference solver. The same command resumes.")
  .argument("[preset]", "quick, table1, figure3, table2 or benchmark")
  .optionsGroup("What to run:")
  .option("--config <file>", "a study of several models or prompts, in YAML or JSON")
  .option(
    "--task <names>",
    "A, B, C, a terrain, any of these with -varied, pool or seven-ball",
    collectNames,
  )
  .option(
    "--method <names>",
    "cot, simlm, tool-use, self-critique, shuffled, best-of-n, planner; or random, constant, secant, copy-example, ghost-ball, search (default: cot,simlm)",
    collectNames,
  )
  .option("--examples <counts>", "such as 0,1,2 (default: 0)", (text, previous: number[] = []) => [
    ...previous,
    ...parseNumberList(text),
  ])
  .option("--trials <n>", "in each cell (default: 100)", parseNumber)
  .option("--protocol <name>", "paper or released (default: paper)")
  .option("--seed <n>", "(default: 0)", parseNumber)
  .option("--out <directory>", "(default: runs/MODEL)")
  .option("--plugin <file>", PLUGIN_HELP, collectValues)
  .option("--template <name=text>", "replace a part of the prompt; may be repeated", collectValues)
  .optionsGroup("The model:")
  .option(
    "--model <name>",
    "openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, local:FILE or local:hf:OWNER/REPO; repeat it for a study",
    collectValues,
  )
  .option("--base-url <url>", "of a compatible server")
  .option("--concurrency <n>", "the maximum of concurrent calls (default: 8)", parseNumber)
  .option("--temperature <t>", "(default: the protocol's)", parseNumber)
  .option("--threads <n>", "for local: (default: all cores but one)", parseNumber)
  .option("--context-size <tokens>", "for local: and ollama: (default: 8192)", parseNumber)
  .option("--max-reply-tokens <n>", "for servers; hidden reasoning counts", parseNumber)
  .option("--timeout <seconds>", "for one reply from a server", parseNumber)
  .option("--retries <n>", "of one call (default: 6)", parseNumber)
  .option("--extra <json>", "fields to add to each request", parseExtraFields)
  .optionsGroup("Cost:")
  .option("--dry-run", "print the remaining calls, tokens and cost, and send no request")
  .option(
    "--price <in,out>",
    "for a million input and output tokens",
    createPairParser("IN,OUT", (input, output) => ({ input, output })),
  )
  .option("--max-calls <n>", "stop when the run has sent this many requests", parseLimit)
  .option("--max-tokens <n>", "or has used this many tokens", parseLimit)
  .option(
    "--max-cost <amount>",
    "or has cost this much. Limits persist until replaced; none removes one",
    parseLimit,
  )
  .option("--json", "print the estimate or the report as JSON")
  .optionsGroup("Warm-up and shards:")
  .option(
    "--warm-up-examples <n>",
    "stop the warm-up at this many examples (default: 40)",
    parseNumber,
  )
  .option(
    "--warm-up-trials <n>",
    "or after this many trials, once it has the minimum (default: 200)",
    parseNumber,
  )
  .option(
    "--warm-up-min-examples <n>",
    "usable examples that a cell requires (default: 30, or --warm-up-examples if smaller)",
    parseNumber,
  )
  .option("--warm-up-max-trials <n>", "give up after this many trials (default: 2000)", parseNumber)
  .option("--warm-up-only", "stop after the warm-up, so that shards can share it")
  .option(
    "--shard <i/n>",
    "run shard i of n, counting from 1",
    createPairParser("I/N", (index, count) => ({ index, count })),
  )
  .optionsGroup("The problem:")
  .option(
    "--rounds <n>",
    "how often SimLM may revise its answer (default: the protocol's)",
    parseNumber,
  )
  .option("--target <m>", "(default: 50)", parseNumber)
  .option("--tolerance <m>", "(default: the protocol's)", parseNumber)
  .option(
    "--range <from,to>",
    "of a random throw's height and velocity (default: 1,20)",
    parseNumberList,
  )
  .option(
    "--step <m>",
    "simulate a polyline with this segment length in place of the curve",
    parseNumber,
  )
  .option("--terrain <ground>", `adds the task "custom": ${TERRAIN_HELP}`)
  .option(
    "--goal <file>",
    'adds the pool task "goal": JSON with balls, goal and an optional request',
  )
  .option("--physics <name>", "of pool: paper or corrected (default: paper)")
  .addHelpText(
    "after",
    "\nExamples:\n  simlm run table1 --model openai:NAME --dry-run --price 0.15,0.6\n  simlm run --task flat,sine --method random,secant --out runs/solvers\n  simlm run --config study.yaml --out runs/study",
  )
  .action(runCommand);
addPhysicsOptions(command);
