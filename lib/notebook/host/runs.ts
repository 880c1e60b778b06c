import { InputError } from "../../core/errors.js";
import { getTrialKey } from "../../experiment/manifest.js";
import { type Run, type StoredTrial, stripText } from "../../log/reader.js";
import { findRuns, readRun } from "../../store/run-directory.js";

/** Loads runs. To save memory, only trials that pass `predicate` keep their messages and simulations. */
export async function loadWithText(
  paths: string | string[],
  predicate: (trial: StoredTrial) => boolean,
): Promise<Run[]> {
  const runs: Run[] = [];
  for (const { directory, name } of findRuns(paths))
    runs.push(
      await readRun(directory, (trial) => (predicate(trial) ? trial : stripText(trial)), name),
    );
  return runs;
}

/** Reloads one `trial` of `run` from `paths`, including its text. */
export async function loadTrial(
  paths: string | string[],
  run: Run,
  trial: StoredTrial,
): Promise<StoredTrial> {
  const key = getTrialKey(trial);
  const location = findRuns(paths).find(({ name }) => name === run.name);
  const reloaded =
    location &&
    (await readRun(location.directory, (candidate) =>
      getTrialKey(candidate) === key ? candidate : undefined,
    ));
  if (!reloaded?.trials[0])
    throw new InputError(`"${paths}" contains no trial ${key} in run "${run.name}".`);
  return reloaded.trials[0];
}
