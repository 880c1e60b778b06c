import { GENERIC_VIEW } from "./generic.js";
import { AIM_VIEW } from "./hidden/aim.js";
import { IDENTIFY_VIEW } from "./hidden/identify.js";
import { POOL_VIEW } from "./pool/view.js";
import type { TaskView } from "./task-view.js";
import { THROW_VIEW } from "./throw/view.js";

/** Views by `TaskSpec.kind`. */
const VIEWS = new Map<string, TaskView>([
  ["throw", THROW_VIEW],
  ["pool", POOL_VIEW],
  ["aim", AIM_VIEW],
  ["identify", IDENTIFY_VIEW],
]);

export const getTaskView = (kind: string): TaskView => VIEWS.get(kind) ?? GENERIC_VIEW;

export const PLAYABLE_TASKS = [...VIEWS.values()].flatMap(({ playableTasks }) => playableTasks);

/** The view whose sandbox Play opens for `task=practice`, unless a finished trial supplies one. */
export const DEFAULT_PRACTICE_VIEW = POOL_VIEW;
