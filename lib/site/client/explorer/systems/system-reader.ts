import type { MapSettings } from "../../../../sweep/system.js";
import type { Answer } from "../../../../trial/task.js";
import type { FieldReader } from "../field-reader.js";
import type { ExplorerState, Side } from "../state.js";

/** Converts between a map system's options, the Explorer's state and stored trials. */
export interface SystemReader {
  /** The settings that cannot be axes. An invalid one is replaced by a default. */
  readOptions(reader: FieldReader, side: Side): MapSettings;
  /** The key of the field that causes an `InputError` when a worker prepares the map. */
  getGeometryKey(state: ExplorerState, side: Side): string;
  /** The state whose map shows the problem of a trial. `spec` is the task's. */
  getTrialState(spec: unknown, problem: unknown): ExplorerState;
  /** The fields of an answer, by axis name. */
  getCoordinates(answer: Answer): Record<string, number>;
}
