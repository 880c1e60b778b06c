import type { z } from "zod";
import type { priceSchema } from "./manifest.js";

/** The price per million tokens, in any currency. */
export type Price = z.infer<typeof priceSchema>;

/** Cached tokens are part of `inputTokens`, and are charged at the input price. */
export const computeCost = (
  { inputTokens, outputTokens }: { inputTokens: number; outputTokens: number },
  price: Price,
): number => (inputTokens * price.input + outputTokens * price.output) / 1e6;
