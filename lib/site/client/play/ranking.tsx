import type { VNode } from "preact";
import { getTestedColumn } from "../../../analysis/metrics.js";
import { formatInterval } from "../../../analysis/readable.js";
import { trialRows } from "../../../analysis/rows.js";
import { formatPercent } from "../../../core/format.js";
import { getTaskMetrics } from "../../../experiment/metrics.js";
import type { Interval } from "../../../stats/intervals.js";
import type { Attempt } from "../../../trial/method.js";
import { capitalise } from "../../format.js";
import { createEntry, getDistanceMetric, type TrialEntry } from "../../run-index.js";
import { Scroll } from "../../scroll.js";
import { SolverList } from "../../solver-list.js";
import { ErrorMessage } from "../shared/controls.js";
import { useAsync } from "../shared/hooks.js";
import { loadRecordedSources } from "../shared/sources.js";
import { sweepWorkers } from "../shared/workers.js";
import { getTaskView } from "../views/index.js";
import type { Game } from "./game.js";
import { createCellRow, createRankingRow, type RankingRow, selectModelRows } from "./opponents.js";

const SOLVER_TRIALS = 200;

export const SCORED_ANSWER_LABELS = { final: "last", best: "best" } as const;

/** Loads the recorded models' trials of the game's problem, and runs the reference solvers on it. */
async function loadOpponents(game: Game): Promise<RankingRow[]> {
  const {
    protocol,
    tasks: [spec],
  } = game.manifest;
  const { solvers, hasVariedProblems } = getTaskView(spec.kind);
  const runSolver = async (solver: string, trialCount: number): Promise<RankingRow> => {
    const options = {
      task: game.id.task,
      protocol,
      solver,
      problem: game.trial.problem,
      trialCount,
    };
    return createCellRow(await sweepWorkers.run((jobs) => jobs.runSolverOnProblem(options)), 0);
  };
  const rows = await Promise.all([
    loadRecordedSources().then((sources) =>
      selectModelRows(sources, game, hasVariedProblems(spec)),
    ),
    ...solvers.stochastic.map((solver) => runSolver(solver, SOLVER_TRIALS)),
    ...solvers.deterministic.map((solver) => runSolver(solver, 1)),
  ]);
  return rows.flat();
}

const isBetter = (a: TrialEntry, b: TrialEntry): boolean =>
  (a.outcome === "success") === (b.outcome === "success")
    ? (a.distance ?? Infinity) < (b.distance ?? Infinity)
    : a.outcome === "success";

const formatEstimate = ({ value, low, high }: Interval, isRate = false): string =>
  formatInterval({ it: value, itLow: low, itHigh: high }, "it", { percent: isRate });

/** Ranks the user's trial, scored like a model's, against the means of models and solvers. */
export function Ranking({ game, attempts }: { game: Game; attempts: readonly Attempt[] }): VNode {
  const { manifest, id, trial } = game;
  const { value: opponents, error } = useAsync(() => loadOpponents(game), []);
  if (opponents === undefined)
    return error ? <ErrorMessage message={error} /> : <p aria-busy>Ranking…</p>;
  const trials = [{ ...id, problem: trial.problem, shown: [], attempts: [...attempts] }];
  const [row] = trialRows({
    name: "you",
    manifest,
    trials,
    unfinished: [],
    failures: [],
    surplus: [],
  });
  const metric = getDistanceMetric(getTaskMetrics(manifest, id.task));
  const you = createRankingRow({
    name: "You",
    source: "this game",
    allowed: row.allowed,
    scored: trial.policy.scored,
    entries: [createEntry(row, metric && getTestedColumn(metric))],
  });
  const { rankingNote } = getTaskView(manifest.tasks[0].kind);
  // Only a capped metric has a value in every trial; other tasks are ordered by success first.
  const isCapped = metric?.cap !== undefined;
  const metricName = `${isCapped ? "capped " : ""}${metric?.name ?? "distance"}`;
  const compareDistance = (a: RankingRow, b: RankingRow): number =>
    (a.distance.value ?? Infinity) - (b.distance.value ?? Infinity);
  const sortedRows = [you, ...opponents].sort(
    (a, b) =>
      (isCapped ? 0 : Number(b.success.value) - Number(a.success.value)) || compareDistance(a, b),
  );
  const computeWinRate = ({ entries }: RankingRow): number =>
    entries.filter((entry) => isBetter(you.entries[0], entry)).length / entries.length;
  return (
    <section class="ranking">
      <h2>
        You rank {sortedRows.indexOf(you) + 1} of {sortedRows.length}
      </h2>
      <Scroll>
        <table>
          <thead>
            <tr>
              <th>Player</th>
              {[
                capitalise(metricName) + (metric?.unit ? ` (${metric.unit})` : ""),
                "Success",
                "Its trials that you beat",
                "Trials",
                "Answers allowed",
              ].map((name) => (
                <th key={name} class="number">
                  {name}
                </th>
              ))}
              <th>Answer scored</th>
              <th>Source</th>
            </tr>
          </thead>
          <tbody>
            {sortedRows.map((player, index) => (
              <tr key={index} aria-current={player === you}>
                <td class="label">{player.name}</td>
                <td class="number">{formatEstimate(player.distance)}</td>
                <td class="number">
                  {player.entries.length === 1
                    ? player.success.value
                      ? "yes"
                      : "no"
                    : formatEstimate(player.success, true)}
                </td>
                <td class="number">
                  {player === you ? "" : formatPercent(computeWinRate(player), 0)}
                </td>
                <td class="number">{player.entries.length}</td>
                <td class="number">{player.allowed}</td>
                <td>{player.allowed === 1 ? "only" : SCORED_ANSWER_LABELS[player.scored]}</td>
                <td>{player.source}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
      <p class="note">
        Every row played the same problem as you. Ordered by {isCapped ? metricName : "success"},
        with 95% intervals. Yours is one trial, so luck has a large part in it.
        {you.scored === "final" &&
          opponents.some(({ source, scored }) => source === "reference" && scored === "best") &&
          " A solver's best answer counts, while your last one does, which favours the solver."}
        {rankingNote && ` ${rankingNote}`}
        {sortedRows.some(({ entries, success }) => entries.length > 1 && success.low === null) &&
          " A row with too few distinct examples, or with one repeated observation, has no interval."}
        {!opponents.some(({ source }) => source === "measured") &&
          " No recorded model has played this problem with this protocol's standard settings."}
      </p>
      <SolverList
        names={opponents.filter(({ source }) => source === "reference").map(({ name }) => name)}
      />
    </section>
  );
}
