import { slug } from "github-slugger";
import type { VNode } from "preact";
import { listTaskColumns, readableStandings, type Standing } from "../../analysis/leaderboard.js";
import { getTrack } from "../../analysis/tracks.js";
import type { Leaderboard } from "../../store/leaderboard.js";
import type { WriteSiteFile } from "../build/directory.js";
import type { RunIndex } from "../run-index.js";
import { Scroll } from "../scroll.js";
import { SolverList } from "../solver-list.js";
import { formatFragment } from "../urls.js";
import { SECTIONS, writePage } from "./layout.js";
import { explainUnrankedRun } from "./unranked.js";

/** Columns listed first, so that the score is visible on a narrow screen. */
const LEADING_COLUMNS = ["rank", "method", "capped error (m)", "success", "model"];
const TEXT_COLUMNS = ["rank", "source", "method"];
/** Columns of long text, which wraps. */
const LABEL_COLUMNS = ["model", "run", "no interval"];

/** The Transcripts URL that selects exactly the trials of a leaderboard row. */
function getTranscriptsUrl({
  track,
  source,
  run,
  protocol,
  method,
  examples,
  trials,
}: Standing): string {
  const { tasks } = getTrack(track);
  const playerFilter: Record<string, string | number> =
    source === "reference" ? { solver: method, protocol } : { run, method, examples };
  const state = { task: tasks.join(), first: trials / tasks.length };
  return `${SECTIONS.Transcripts.path}#${formatFragment({ ...playerFilter, ...state })}`;
}

function LeaderboardTable({ rows }: { rows: Standing[] }): VNode {
  const [{ track, protocol }] = rows;
  const readable = readableStandings(rows);
  const keys = Object.keys(readable[0]).filter((key) => key !== "track" && key !== "protocol");
  const leadingColumns = [...LEADING_COLUMNS, ...listTaskColumns(rows[0])];
  const columns = [...new Set([...leadingColumns.filter((key) => keys.includes(key)), ...keys])];
  const getColumnClass = (key: string): string | undefined =>
    LABEL_COLUMNS.includes(key) ? "label" : TEXT_COLUMNS.includes(key) ? undefined : "number";
  return (
    <section>
      <h2 id={slug(`${track} ${protocol}`)}>
        {getTrack(track).title} <small>{protocol} protocol</small>
      </h2>
      <p class="note">
        {getTrack(track).description}
        {protocol === "released" &&
          " This protocol follows the authors' code, but with our own prompts and one call for each answer."}
        {rows.every(({ source }) => source === "reference") && " No model is ranked on this track."}
      </p>
      <Scroll>
        <table class="leaderboard">
          <thead>
            <tr>
              {columns.map((key) => (
                <th key={key} class={getColumnClass(key)}>
                  {key === "allowed" ? "answers allowed" : key}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} class={row.source}>
                {columns.map((key) => (
                  <td key={key} class={getColumnClass(key)}>
                    {key === "method" ? (
                      <a href={getTranscriptsUrl(row)}>{row.method}</a>
                    ) : (
                      readable[index][key]
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}

export function writeLeaderboard(
  write: WriteSiteFile,
  { rows, rejected, unranked }: Leaderboard,
  runIndexes: RunIndex[],
): void {
  const getBoardKey = ({ protocol, track }: Standing): string => `${protocol} ${track}`;
  writePage(
    write,
    { section: "Leaderboard" },
    <>
      <header class="page-header">
        <h1>Leaderboard</h1>
        <p>
          Every answer is simulated again before its run is ranked. Brackets hold 95% intervals, and
          a model ranks below another only if its whole interval is worse. Each row opens its
          transcripts.
        </p>
      </header>
      <p>
        Only language models have a rank. A <i>reference</i> row is <a href="#solvers">a solver</a>{" "}
        with no language model, listed for comparison. A model's row has no rank if it has no
        interval, and then says why. “=” marks a tie.
      </p>
      {runIndexes
        .filter(({ name }) => unranked.includes(name))
        .map((runIndex) => (
          <p key={runIndex.name} class="note">
            <a href={`${SECTIONS.Transcripts.path}#${formatFragment({ run: runIndex.name })}`}>
              {runIndex.name}
            </a>{" "}
            is verified but not ranked: {explainUnrankedRun(runIndex)}.
          </p>
        ))}
      {rejected.map(({ run, findings }) => {
        const { where, what } = findings.find(({ kind }) => kind === "failure") ?? findings[0];
        return (
          <p key={run} class="error-message">
            {run} is not ranked, as it failed verification. {where}: {what}
          </p>
        );
      })}
      {[...new Set(rows.map(getBoardKey))].map((board) => (
        <LeaderboardTable key={board} rows={rows.filter((row) => getBoardKey(row) === board)} />
      ))}
      <h2 id="solvers">The solvers</h2>
      <SolverList
        names={rows.filter(({ source }) => source === "reference").map(({ method }) => method)}
      />
      <h2 id="rank-your-own-model">Rank your own model</h2>
      <pre class="text-output">
        {
          "npx simlm run quick --model openai:NAME --out runs/mine\nnpx simlm reproduce --runs runs --out mine"
        }
      </pre>
    </>,
  );
}
