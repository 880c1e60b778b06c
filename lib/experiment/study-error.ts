import { InputError } from "../core/errors.js";

export type KeyPath = readonly PropertyKey[];

/** Such as `models[1].price`. */
export const formatKeyPath = (path: KeyPath): string =>
  path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key).slice(0, 60)}`))
    .join("")
    .slice(1);

/** An invalid value in a study. The reader of a study file finds its line from `path`. */
export class StudyError extends InputError {
  constructor(
    readonly path: KeyPath,
    reason: string,
  ) {
    super(path.length > 0 ? `${formatKeyPath(path)}: ${reason}` : reason);
  }
}

/** Runs `operation`, and attributes any `InputError` to the key at `path`. */
export async function withKeyPath<Value>(
  path: KeyPath,
  operation: () => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await operation();
  } catch (error) {
    const isUnattributed = error instanceof InputError && !(error instanceof StudyError);
    throw isUnattributed ? new StudyError(path, error.message) : error;
  }
}
