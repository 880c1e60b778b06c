import "../shared/zod-config.js";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { requireInteger } from "../../../core/errors.js";
import { parseProtocolName } from "../../../trial/rules.js";
import { capitalise } from "../../format.js";
import { TRIAL_OUTCOMES } from "../../run-index.js";
import { Button, ErrorMessage, mountApp, parseNumber, Select } from "../shared/controls.js";
import { useAsync, useUrlState } from "../shared/hooks.js";
import { createBlobSource, loadRecordedSources, type RunSource } from "../shared/sources.js";
import { generalWorker } from "../shared/workers.js";
import {
  DEFAULTS,
  FACETS,
  type FilterState,
  filterTrials,
  findMatchIndex,
  getMatchKey,
  listFacetValues,
} from "./filter.js";
import { TrialList } from "./list.js";
import { RunImport } from "./run-import.js";
import { TrialViewer } from "./trial-viewer.js";

const MAX_SOLVER_TRIALS = 10_000;

/** Solver trials are not stored; they are regenerated from the seed. */
async function runSolver(state: FilterState, signal: AbortSignal): Promise<RunSource[]> {
  if (state.solver === "") return [];
  const options = {
    methods: [state.solver],
    tasks: state.task.split(","),
    protocol: parseProtocolName(state.protocol),
    trials: requireInteger("first", parseNumber("first", state.first), 1, MAX_SOLVER_TRIALS),
  };
  return [
    createBlobSource(await generalWorker.run((jobs) => jobs.runSolvers(options), { signal })),
  ];
}

function Transcripts(): VNode {
  const [state, change] = useUrlState(DEFAULTS);
  const [imported, setImported] = useState<RunSource[]>([]);
  const recorded = useAsync(loadRecordedSources, []);
  const solverRun = useAsync(
    (signal) => runSolver(state, signal),
    state.solver && [state.solver, state.task, state.protocol, state.first],
  );
  const sources = useMemo(
    () => (state.solver ? (solverRun.value ?? []) : [...imported, ...(recorded.value ?? [])]),
    [state.solver, solverRun.value, imported, recorded.value],
  );
  const filters = JSON.stringify({ ...state, trial: "" });
  const matches = useMemo(() => filterTrials(sources, state), [sources, filters]);
  const selectedIndex = findMatchIndex(matches, state.trial);
  const isBusy = recorded.isStale || solverRun.isStale;

  function addSources(added: RunSource[]): void {
    const usedNames = new Set([...imported, ...(recorded.value ?? [])].map(({ name }) => name));
    const named = added.map((source): RunSource => {
      let { name } = source;
      for (let copy = 2; usedNames.has(name); copy++) name = `${source.name} (${copy})`;
      const cells = source.cells.map((cell) => ({ ...cell, label: { ...cell.label, run: name } }));
      return { ...source, name, cells };
    });
    setImported([...named, ...imported]);
    // After a reload, the URL still names a trial of the run that has now been imported again.
    if (selectedIndex < 0 && findMatchIndex(filterTrials(named, state), state.trial) >= 0) return;
    change({ ...DEFAULTS, run: named.length === 1 ? named[0].name : "" });
  }

  return (
    <div aria-busy={isBusy}>
      <RunImport addSources={addSources} />
      <fieldset class="controls filters" aria-label="Filters">
        {[...FACETS, "outcome" as const].map((facet) => (
          <Select
            key={facet}
            label={capitalise(facet)}
            value={state[facet]}
            options={[
              ...(state.solver && facet === "task" ? [] : [["", "all"] as [string, string]]),
              ...(facet === "outcome" ? TRIAL_OUTCOMES : listFacetValues(sources, facet)),
            ]}
            onChange={(value) => change({ [facet]: value, trial: "" })}
          />
        ))}
        <Button onClick={() => change(DEFAULTS)}>Clear</Button>
      </fieldset>
      {state.first && (
        <p class="note">
          The first {state.first} trials of each task, as on the leaderboard
          {state.solver && ", played again in your browser"}.
        </p>
      )}
      <ErrorMessage message={recorded.error ?? solverRun.error} />
      {selectedIndex < 0 && !isBusy && (
        <ErrorMessage
          message={`The trial ${state.trial} is missing: it is not among the trials that match these filters. If it is from your own run, drop that run on this page again.`}
        />
      )}
      {matches.length === 0 ? (
        <p role="status">{isBusy ? "Loading…" : "No finished trial matches."}</p>
      ) : (
        <>
          <TrialList
            matches={matches}
            selectedIndex={selectedIndex}
            onSelect={(next) => change({ trial: getMatchKey(matches[next]) })}
          />
          {selectedIndex >= 0 && <TrialViewer match={matches[selectedIndex]} />}
        </>
      )}
    </div>
  );
}

mountApp(<Transcripts />);
