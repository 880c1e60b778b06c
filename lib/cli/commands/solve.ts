import { extname } from "node:path";
import { Command } from "commander";
import { InputError, requireOneOf } from "../../core/errors.js";
import { formatPercent } from "../../core/format.js";
import { describeEvents } from "../../physics/pool/describe.js";
import { describeGoal } from "../../physics/pool/goal.js";
import type { Balls, Shot } from "../../physics/pool/input.js";
import { simulateShot } from "../../physics/pool/simulate.js";
import { DEFAULT_BUDGET, type Solution, STROKE_ERROR, solve } from "../../physics/pool/solve.js";
import { checkOutputIsNotInput } from "../../render/overwrite.js";
import { FIGURE_FORMATS, saveFigure } from "../../render/save.js";
import { parseNumber } from "../options/parsers.js";
import { addPuzzleOptions, type PuzzleFlags, readPuzzle } from "../options/puzzle.js";

interface SolveFlags extends PuzzleFlags {
  seed?: number;
  budget?: number;
  first?: boolean;
  json?: boolean;
  out?: string;
}

const formatShot = (shot: Shot, separator: string): string =>
  Object.entries(shot)
    .map(([name, value]) => `${name}${separator}${value}`)
    .join(" ");

function formatSolution(
  balls: Balls,
  shot: Shot,
  { physics, tried, robustness, strokes }: Solution,
): string[] {
  const lines = [formatShot(shot, "="), ...describeEvents(simulateShot({ balls, shot, physics }))];
  if (robustness !== null) {
    const successText = `${Math.round(robustness * strokes)} of ${strokes} strokes (${formatPercent(robustness, 1)})`;
    lines.push(`It works on ${successText} with errors of ${formatShot(STROKE_ERROR, "±")}.`);
  }
  return [...lines, `Shots simulated, with ${physics} physics: ${tried}.`];
}

async function runSolveCommand(options: SolveFlags): Promise<void> {
  const { seed, budget, first, json, out } = options;
  if (out !== undefined) requireOneOf("figure format", extname(out).toLowerCase(), FIGURE_FORMATS);
  checkOutputIsNotInput(out, { "--goal": options.goal });
  const { balls, goal } = readPuzzle(options);
  const solution = solve({ balls, goal, physics: options.physics, seed, budget, robust: !first });
  const { shot, physics, tried } = solution;
  if (json) console.log(JSON.stringify({ ...solution, strokeError: STROKE_ERROR, balls, goal }));
  if (shot === null) {
    throw new InputError(
      `Found no shot in ${tried} tried, with ${physics} physics. One may still exist: try a larger --budget or another --seed.`,
    );
  }
  if (!json) console.log([describeGoal(goal), ...formatSolution(balls, shot, solution)].join("\n"));
  if (out === undefined) return;
  const { shotFigure } = await import("../../figures/pool/shot.js");
  const { shotAnimation } = await import("../../figures/pool/animation.js");
  const buildFigure = extname(out).toLowerCase() === ".html" ? shotAnimation : shotFigure;
  await saveFigure(buildFigure({ balls, shot, physics, goal }), out);
}

export const command = addPuzzleOptions(new Command("solve"))
  .description("Search for a pool shot that meets a goal")
  .option("--seed <n>", "(default: 0)", parseNumber)
  .option("--budget <n>", `the most shots to simulate (default: ${DEFAULT_BUDGET})`, parseNumber)
  .option("--first", "take the first shot that works, not a robust one")
  .option("--json", "print one line of JSON, which `simlm shot` can read")
  .option(
    "--out <file>",
    "draw the shot (.png, .svg, .pdf), animate it (.html) or list its paths (.csv)",
  )
  .addHelpText(
    "after",
    "\nExample:\n  simlm solve --ball cue=0.5,1 --ball red=0.4,0.6 --pot red:lb",
  )
  .action(runSolveCommand);
