import { closeSync, existsSync, mkdirSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock, waitForLock } from "fs-native-extensions";
import { InputError } from "../core/errors.js";
import type { Shard } from "../log/jobs.js";

/** Holds operating-system file locks, which are released however their process terminates. */
export const LOCK_DIRECTORY = ".locks";

function openLockFile(directory: string, name: string): number {
  mkdirSync(join(directory, LOCK_DIRECTORY), { recursive: true });
  const gitignore = join(directory, LOCK_DIRECTORY, ".gitignore");
  if (!existsSync(gitignore)) writeFileSync(gitignore, "*\n");
  return openSync(join(directory, LOCK_DIRECTORY, name), "a");
}

/** Runs `callback` while no other process can change the manifest or acquire a shard. */
export async function withManifestLock<Result>(
  directory: string,
  callback: () => Promise<Result>,
): Promise<Result> {
  const descriptor = openLockFile(directory, "manifest");
  try {
    await waitForLock(descriptor);
    return await callback();
  } finally {
    closeSync(descriptor);
  }
}

export const formatShardName = ({ index, count }: Shard): string => `${index}-of-${count}`;

export function parseShardName(name: string): Shard | undefined {
  const match = /^(\d+)-of-(\d+)$/.exec(name);
  return match ? { index: Number(match[1]), count: Number(match[2]) } : undefined;
}

/** The shards whose lock a process currently holds. */
export function listActiveShards(directory: string): Shard[] {
  return readdirSync(join(directory, LOCK_DIRECTORY)).flatMap((name) => {
    const shard = parseShardName(name);
    if (shard === undefined) return [];
    const descriptor = openLockFile(directory, name);
    const isUnlocked = tryLock(descriptor);
    closeSync(descriptor);
    return isUnlocked ? [] : [shard];
  });
}

/** Locks `shard` and returns the function that releases it. Call it inside `withManifestLock`. */
export function acquireShard(directory: string, shard: Shard): () => void {
  // Shards with a different count would run some of the same trials.
  const conflictingShard = listActiveShards(directory).find(
    ({ index, count }) => count !== shard.count || index === shard.index,
  );
  const descriptor = openLockFile(directory, formatShardName(shard));
  if (!conflictingShard && tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  const { index, count } = conflictingShard ?? shard;
  const shardLabel = count === 1 ? "" : `shard ${index}/${count} of `;
  throw new InputError(
    `Another process is already running ${shardLabel}"${directory}". Wait for it to exit, or stop it.`,
  );
}
