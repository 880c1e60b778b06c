import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { InputError } from "../../../core/errors.js";
import { getCellKey } from "../../../experiment/manifest.js";
import { formatCount } from "../../format.js";
import { Button, ErrorMessage, Select } from "../shared/controls.js";
import { useAsync } from "../shared/hooks.js";
import { createBlobSource, loadRecordedSources, type RunSource } from "../shared/sources.js";
import { generalWorker } from "../shared/workers.js";
import type { SelectedFile } from "../worker/run-files.js";
import { type AttemptOverlay, describeOverlay, locateAttempts } from "./attempts.js";
import type { ExplorerConfig } from "./config.js";
import { FilePicker } from "./file-picker.js";
import type { ExplorerForm } from "./form.js";
import { type ExplorerState, selectSystem } from "./state.js";
import { SYSTEM_READERS } from "./systems/readers.js";
import { listMappableCells, loadSelection, MAX_TRIAL_COUNT } from "./trial-selection.js";
import { useAction } from "./use-action.js";

export interface RunOverlay {
  controls: VNode;
  /** The attempts to draw on the first map. */
  overlay?: AttemptOverlay;
  importRuns(files: SelectedFile[]): Promise<void>;
}

/** Selects a recorded or imported run's trials, and positions their attempts on the map. */
export function useRunOverlay({ state, change }: ExplorerForm, config: ExplorerConfig): RunOverlay {
  const [imported, setImported] = useState<RunSource[]>([]);
  const [isOpen, setIsOpen] = useState(false);
  const [status, runAction] = useAction();
  const isNeeded = isOpen || Boolean(state.run);
  const recorded = useAsync(async () => (isNeeded ? loadRecordedSources() : []), isNeeded);
  const sources = [...imported, ...(recorded.value ?? [])];
  const source = sources.find(({ name }) => name === state.run);
  const cells = listMappableCells(source);
  const loaded = useAsync(
    () => loadSelection(source, state),
    [source?.name, imported.length, state.cell, state.trial],
  );
  const selection = loaded.isStale ? undefined : loaded.value;
  const overlay = useMemo(() => {
    if (selection?.system !== config.system) return undefined;
    const [{ x, y }] = config.variants;
    const { trials, spec, system } = selection;
    return locateAttempts(trials, spec, SYSTEM_READERS[system], state, { x: x.name, y: y.name });
  }, [selection, config]);

  /** Selects trials, and sets the map to the problem of the first. */
  async function selectTrials(run: RunSource | undefined, update: ExplorerState): Promise<string> {
    const [firstCell] = listMappableCells(run);
    const keys = {
      run: run?.name ?? "",
      cell: firstCell ? getCellKey(firstCell.label) : "",
      trial: "",
      ...update,
    };
    const selected = await loadSelection(run, keys);
    const [first] = selected?.trials ?? [];
    const settings = selected &&
      first && {
        ...(selected.system !== state.system && selectSystem(selected.system)),
        ...SYSTEM_READERS[selected.system].getTrialState(selected.spec, first.problem),
      };
    change({ ...settings, ...keys }, { isUndoable: true });
    return run && !firstCell ? "This run has no finished trial of a throw or pool task." : "";
  }
  const selectRun = (run: RunSource | undefined, update: ExplorerState = {}): unknown =>
    runAction("Loading…", () => selectTrials(run, update));
  const importRuns = (files: SelectedFile[]): Promise<void> => {
    setIsOpen(true);
    return runAction("Reading the run…", async () => {
      const { runs, errors } = await generalWorker.run((jobs) => jobs.readRuns(files));
      const added = runs.map((run, index) => ({
        ...createBlobSource(run),
        name: `${run.runIndex.name} (import ${imported.length + index + 1})`,
      }));
      setImported([...added, ...imported]);
      const message = added.length > 0 ? await selectTrials(added[0], {}) : "";
      if (errors.length > 0) throw new InputError(errors.join(" "));
      return message;
    });
  };

  const entries = cells.find(({ label }) => getCellKey(label) === state.cell)?.entries ?? [];
  const trialNames = entries.slice(0, MAX_TRIAL_COUNT).map(({ trialIndex }) => String(trialIndex));
  const omittedCount = (selection?.trials.length ?? 0) - (overlay?.matchingTrialCount ?? 0);
  const isMissing = state.run && !recorded.isStale && !source;
  const controls = (
    <details
      class="attempts"
      open={isNeeded}
      aria-busy={loaded.isStale || recorded.isStale || status.isRunning === true}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>Show a run's attempts</summary>
      <div class="toolbar">
        <Select
          label="Run"
          options={[["", "none"], ...sources.map(({ name }) => name)]}
          value={state.run ?? ""}
          error={isMissing ? "This run is not loaded. Open or drop its directory." : undefined}
          onChange={(name) => selectRun(sources.find((other) => other.name === name))}
        />
        {cells.length > 0 && (
          <>
            <Select
              label="Task/method/examples"
              options={cells.map(({ label }) => getCellKey(label))}
              value={state.cell ?? ""}
              onChange={(cell) => selectRun(source, { cell })}
            />
            <Select
              label="Trial"
              options={[
                ["", entries.length > MAX_TRIAL_COUNT ? `first ${MAX_TRIAL_COUNT}` : "all"],
                ...trialNames,
              ]}
              value={state.trial ?? ""}
              onChange={(trial) => selectRun(source, { cell: state.cell, trial })}
            />
          </>
        )}
        <FilePicker label="Open run" isDirectory onSelect={importRuns} />
      </div>
      <p class="note" role="status">
        {status.message ||
          (selection
            ? describeOverlay(selection.label.source, config, overlay)
            : "Or drop a run directory on the page. It stays in your browser.")}{" "}
        {omittedCount > 0 && (
          <>
            Not drawn: {formatCount(omittedCount, "trial")} whose problem differs from the map's.{" "}
            {overlay?.matchingTrialCount ? (
              "Select one to map it."
            ) : (
              <Button
                class="link"
                onClick={() => selectRun(source, { cell: state.cell, trial: state.trial })}
              >
                Use the trial's settings
              </Button>
            )}
          </>
        )}
      </p>
      <ErrorMessage message={status.error ?? recorded.error ?? loaded.error} />
    </details>
  );
  return { controls, overlay, importRuns };
}
