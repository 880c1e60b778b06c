import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { InputError } from "../../core/errors.js";
import {
  buildKernelEnvironment,
  type DirectoryOptions,
  NOTEBOOK_DIRECTORY,
  PACKAGE_DIRECTORY,
  resolveOutputDirectory,
} from "../directories.js";

/** Returns an environment whose JUPYTER_PATH has the kernel spec and the style extension. */
export function buildJupyterEnvironment(runs?: string): NodeJS.ProcessEnv {
  const searchPaths = [join(PACKAGE_DIRECTORY, ".jupyter"), process.env.JUPYTER_PATH].filter(
    Boolean,
  );
  return { ...buildKernelEnvironment(runs), JUPYTER_PATH: searchPaths.join(delimiter) };
}

/** Runs JupyterLab on the notebooks until it exits, and returns its exit code. */
export async function runJupyterLab(
  options: DirectoryOptions,
  jupyterArguments: string[],
): Promise<number> {
  const cwd = resolveOutputDirectory(options);
  const notebookDirectory = join(cwd, "notebooks");
  if (cwd !== PACKAGE_DIRECTORY)
    cpSync(NOTEBOOK_DIRECTORY, notebookDirectory, { recursive: true, force: false });
  const defaultUrlArgument = "--LabApp.default_url=/lab/tree/notebooks";
  const env = buildJupyterEnvironment(options.runs);
  const child = spawn("jupyter-lab", [defaultUrlArgument, ...jupyterArguments], {
    cwd,
    env,
    stdio: "inherit",
  });
  // Ctrl-C reaches Jupyter from the terminal, and it asks before it shuts down.
  process.on("SIGINT", () => {}).on("SIGTERM", () => child.kill());
  try {
    return (await once(child, "exit"))[0] ?? 1;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new InputError(
      "JupyterLab is not on the PATH. Install it: pip install jupyterlab plotly",
    );
  }
}
