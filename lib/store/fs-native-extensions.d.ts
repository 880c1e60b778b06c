// Version 1.5 ships no types. It is pinned because 1.6 crashes Node 20 on load.
declare module "fs-native-extensions" {
  export function tryLock(descriptor: number): boolean;
  export function waitForLock(descriptor: number): Promise<void>;
  export function waitForLockSync(descriptor: number): void;
  export function unlock(descriptor: number): void;
}
