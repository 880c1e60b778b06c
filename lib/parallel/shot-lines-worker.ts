import { Tinypool } from "tinypool";
import { type Batch, simulateBatch } from "./shot-batch.js";

/** Returns a `BatchResult`, whose bytes are transferred to the calling thread without a copy. */
export default function simulateAndTransferBatch(batch: Batch): unknown {
  const result = simulateBatch(batch);
  return Tinypool.move({
    [Tinypool.transferableSymbol]: [result.bytes.buffer],
    [Tinypool.valueSymbol]: result,
  } as unknown as Parameters<typeof Tinypool.move>[0]);
}
