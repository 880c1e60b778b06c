/** Holds no interrupt signal: Stop terminates the worker, with every job in it. */
export class AsyncLocalStorage {
  getStore(): undefined {}
}
