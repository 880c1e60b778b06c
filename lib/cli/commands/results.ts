import { Command, Option } from "commander";
import type { Factor } from "../../analysis/factors.js";
import type { GainOptions } from "../../analysis/gains.js";
import type { CellLabel } from "../../analysis/rows.js";
import { InputError } from "../../core/errors.js";
import { toSingleLine } from "../../core/escape.js";
import type { Run } from "../../log/reader.js";
import type { MetricSpec } from "../../trial/metrics.js";
import { addFormatOptions, type FormatFlags, printRows } from "../options/format.js";

interface Flags extends FormatFlags {
  compare?: string | true;
  compareBy?: string;
  gainOver?: string;
  byAttempt?: boolean;
  trials?: boolean;
}

function formatLegend(metrics: MetricSpec[]): string {
  const legend = "In brackets: 95% intervals. Allowed: the maximum number of answers in a trial.";
  const caps = new Set(
    metrics.flatMap(({ name, cap, unit }) =>
      cap === undefined ? [] : `${name} at ${cap} ${unit}`.trim(),
    ),
  );
  if (caps.size === 0) return legend;
  return toSingleLine(
    `${legend} Capped: ${[...caps].join(", ")}; an unanswered or unfinished trial counts as the cap.`,
  );
}

function requireComparisons<Row>(rows: Row[]): Row[] {
  if (rows.length > 0) return rows;
  throw new InputError("No cells with finished trials differ in that factor and in nothing else.");
}

async function printResults(directories: string[], flags: Flags): Promise<void> {
  const { findRuns, loadRuns, readManifest } = await import("../../store/run-directory.js");
  const { formatModelLabel, readableComparisons, readableResults } = await import(
    "../../analysis/readable.js"
  );
  const manifests = new Map(
    findRuns(directories).map(({ directory, name }) => [name, readManifest(directory)]),
  );
  const readRuns = (): Promise<Run[]> => loadRuns(directories, { text: false });
  const { getTaskMetrics } = await import("../../experiment/metrics.js");
  const { hasDefaultMetrics } = await import("../../analysis/metrics.js");
  /** A task with other columns than the default has its own section, named after its family. */
  function formatSectionSuffix(row: CellLabel): string {
    const manifest = manifests.get(row.run);
    const spec = manifest?.tasks.find(({ name }) => name === row.task);
    if (!manifest || !spec || hasDefaultMetrics(getTaskMetrics(manifest, row.task))) return "";
    return `, ${spec.kind.startsWith("plugin") ? spec.name : spec.kind}`;
  }
  const sections = {
    heading: (row: CellLabel): string =>
      `${row.run}${formatSectionSuffix(row)}: ${row.source === "measured" ? `measured on ${formatModelLabel(row)}` : "reference solvers"}, ${row.protocol} protocol`,
    replaces: ["source", "model", "protocol"],
  };
  const baseline = flags.compare === true ? undefined : flags.compare;
  if (flags.trials) {
    const { trialRows } = await import("../../analysis/rows.js");
    printRows(trialRows(await readRuns()), flags, (rows) => rows);
  } else if (flags.gainOver !== undefined) {
    const { gainComparisons } = await import("../../analysis/gains.js");
    const { readableGainComparisons } = await import("../../analysis/readable-gains.js");
    const options = { by: flags.compareBy as GainOptions["by"], over: flags.gainOver };
    const rows = requireComparisons(gainComparisons(await readRuns(), baseline, options));
    printRows(rows, flags, readableGainComparisons, sections);
  } else if (flags.compare || flags.compareBy !== undefined) {
    const { comparisons } = await import("../../analysis/comparisons.js");
    const rows = comparisons(await readRuns(), baseline, { by: flags.compareBy as Factor });
    printRows(
      flags.compareBy ? requireComparisons(rows) : rows,
      flags,
      readableComparisons,
      sections,
    );
  } else {
    const { resultsByAttempt } = await import("../../analysis/results.js");
    const { readResults } = await import("../../store/results.js");
    const rows = flags.byAttempt
      ? resultsByAttempt(await readRuns())
      : await readResults(directories);
    const format = printRows(rows, flags, readableResults, sections);
    const metrics = [...manifests.values()].flatMap((manifest) =>
      manifest.cells.flatMap(({ task }) => getTaskMetrics(manifest, task)),
    );
    if (format === "text") console.log(`\n${formatLegend(metrics)}`);
  }
  if ([...manifests.values()].some(({ protocol }) => protocol === "released")) {
    console.error(
      "The released protocol has our own prompts and examples, and none of the released code's faults: see docs/differences.md.",
    );
  }
}

export const command = addFormatOptions(
  new Command("results")
    .description("Print each cell of a run, or of a directory of runs, with 95% intervals.")
    .argument("<directory...>")
    .addOption(
      new Option(
        "--compare [baseline]",
        "test each method against this one (default: cot), or each value of --compare-by",
      ).conflicts(["byAttempt", "trials"]),
    )
    .addOption(
      new Option(
        "--compare-by <factor>",
        "model, prompt, method, task or examples (default: method)",
      ).conflicts(["byAttempt", "trials"]),
    )
    .addOption(
      new Option(
        "--gain-over <method>",
        "test whether each method's gain over this one differs between models, or along --compare-by",
      ).conflicts(["byAttempt", "trials"]),
    )
    .addOption(
      new Option(
        "--by-attempt",
        "score each cell at every smaller number of answers too",
      ).conflicts("trials"),
    )
    .option("--trials", "one row for each trial"),
)
  .addHelpText(
    "after",
    "\nExamples:\n  simlm results data/runs --compare --markdown\n  simlm results runs/study --compare-by model --compare small --gain-over cot",
  )
  .action(printResults);
