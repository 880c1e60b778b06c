import { useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../core/errors.js";

export interface ActionStatus {
  isRunning?: true;
  message?: string;
  error?: string;
}

/** Shows `message` while `action` runs, then the message that it returns, or its error. */
export type RunAction = (message: string, action: () => Promise<string>) => Promise<void>;

/** Tracks the latest asynchronous user action. Its status is dropped once `resetKey` changes. */
export function useAction(resetKey?: unknown): [ActionStatus, RunAction] {
  const [status, setStatus] = useState<ActionStatus & { resetKey?: unknown }>({});
  const actionCount = useRef(0);
  const runAction: RunAction = async (message, action) => {
    const actionNumber = ++actionCount.current;
    setStatus({ isRunning: true, message, resetKey });
    const result = await action().then(
      (finalMessage) => ({ message: finalMessage }),
      (error) => ({ error: getErrorMessage(error) }),
    );
    if (actionNumber === actionCount.current) setStatus({ ...result, resetKey });
  };
  return [status.resetKey === resetKey ? status : {}, runAction];
}
