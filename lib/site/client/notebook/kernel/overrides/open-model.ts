import { MissingKeyError } from "../../../../../providers/remote/endpoint.js";
import { formatNodeOnlyMessage } from "../node-only.js";

export { normalizeModelName } from "../../../../../providers/name.js";

/** `dryRun` handles `MissingKeyError` by estimating without the model. */
export async function openModel(name: string): Promise<never> {
  throw new MissingKeyError(formatNodeOnlyMessage(`Calling the model "${name}"`));
}
