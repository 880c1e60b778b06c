import { z } from "zod";
import { mergeFields } from "../core/merge.js";
import { compileLazily } from "../core/schema.js";
import { checkReply } from "../log/format.js";
import type { Store } from "../store/record-file.js";
import { CallError, type Reply } from "../trial/model.js";
import type { SharedState } from "./shared-state.js";

const tokenCount = z.int().nonnegative();
const optionalCount = tokenCount.optional().catch(undefined);
const optionalText = z.string().optional().catch(undefined);

/** Fields that no score depends on. An invalid value becomes `undefined`. */
const metadataSchema = z.object({
  usage: z
    .object({
      input: tokenCount,
      output: tokenCount,
      reasoning: optionalCount,
      cached: optionalCount,
    })
    .refine(({ input, output }) => input + output > 0)
    .optional()
    .catch(undefined),
  servedBy: optionalText,
  servedModel: optionalText,
});

const getMetadataSchema = compileLazily(metadataSchema);

/** Validates an adapter's reply. Malformed metadata is dropped, since the reply is already billed. */
export const normalizeReply = (reply: Reply): Reply =>
  checkReply(mergeFields(reply, getMetadataSchema().safeParse(reply).data ?? {}));

/** Statistics of a run's stored replies. */
export class ReplySummary {
  servedModel?: string;
  readonly servedBy = new Set<string>();
  truncatedCount = 0;

  add({ servedModel, servedBy, cut }: Reply): void {
    this.servedModel ||= servedModel;
    if (servedBy) this.servedBy.add(servedBy);
    if (cut === "truncated") this.truncatedCount++;
  }

  merge(other: Pick<ReplySummary, "servedModel" | "servedBy" | "truncatedCount">): void {
    this.servedModel ||= other.servedModel;
    for (const name of other.servedBy) this.servedBy.add(name);
    this.truncatedCount += other.truncatedCount;
  }
}

/** Records the run's first served model. Returns the error that stops the run if `reply` has another. */
export function detectModelChange(
  sharedState: Store<SharedState>,
  { servedModel }: Reply,
): CallError | undefined {
  if (!servedModel) return undefined;
  const expected = sharedState.update((state) =>
    state.servedModel ? state : { ...state, servedModel },
  ).servedModel;
  if (servedModel === expected) return undefined;
  return new CallError(
    `The served model changed from ${JSON.stringify(expected)} to ${JSON.stringify(servedModel)}, so the reply was not scored. Serve the first model again, or use another --out.`,
    "fatal",
  );
}
