import { InputError } from "../../../../core/errors.js";

export const formatNodeOnlyMessage = (feature: string): string =>
  `${feature} requires Node, and this page has no access to files or the network. Download the notebook, and run it with \`simlm lab\` or \`simlm reproduce\`.`;

/** Returns a function or constructor that throws an error that names `feature`. */
export function createNodeOnlyFunction(feature: string): () => never {
  return function throwNodeOnlyError(): never {
    throw new InputError(formatNodeOnlyMessage(feature));
  };
}

/**
 * Returns a CommonJS module with the exports of `implementation`. Any other export is a function that
 * throws. esbuild's interop keeps a module's prototype, so the proxy goes there.
 */
export function createPartialModule(name: string, implementation: object = {}): object {
  const fallback = new Proxy(
    {},
    {
      get: (_target, key) =>
        typeof key === "symbol" || key === "then" || key === "__esModule"
          ? undefined
          : createNodeOnlyFunction(`${key} of ${name}`),
    },
  );
  return Object.assign(Object.create(fallback), implementation);
}
