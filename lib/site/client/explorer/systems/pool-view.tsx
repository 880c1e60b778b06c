import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { describeGoal } from "../../../../physics/pool/goal.js";
import { PHYSICS, parseShot } from "../../../../physics/pool/input.js";
import { judge } from "../../../../physics/pool/judge.js";
import { simulateShot } from "../../../../physics/pool/simulate.js";
import { POCKET_IDS } from "../../../../physics/pool/table.js";
import type { MapSettings } from "../../../../sweep/system.js";
import type { PoolProblem } from "../../../../tasks/pool/task.js";
import { Select } from "../../shared/controls.js";
import { PoolTable } from "../../views/pool/pool-table.js";
import type { VariantConfig } from "../config.js";
import { bindField, type ExplorerForm } from "../form.js";
import { PUZZLES, selectPuzzle } from "./pool-reader.js";
import type { PreviewProps, SystemView } from "./system-view.js";

function PhysicsControls({ form, variant }: { form: ExplorerForm; variant: VariantConfig }): VNode {
  return (
    <Select label="Physics" options={PHYSICS} {...bindField(form, `physics${variant.side}`)} />
  );
}

function PuzzleFields({ form }: { form: ExplorerForm }): VNode {
  const { puzzle = "" } = form.state;
  const customOptions: [string, string][] = puzzle.startsWith("{") ? [[puzzle, "custom"]] : [];
  return (
    <>
      <Select
        label="Puzzle"
        options={[...Object.keys(PUZZLES), ...customOptions]}
        {...bindField(form, "puzzle")}
        onChange={(name) => form.change(selectPuzzle(form.state, name))}
      />
      <Select
        label="Pocket"
        options={[["", "default"], ...POCKET_IDS, "any"]}
        {...bindField(form, "pocket")}
      />
    </>
  );
}

function ShotPreview({ cell }: { cell: MapSettings }): VNode {
  const { balls, goal, physics } = cell as unknown as PoolProblem;
  const problem = { balls, goal, physics };
  const shot = parseShot(cell);
  const { met, why } = useMemo(() => judge(goal, simulateShot({ ...problem, shot })), [cell]);
  return (
    <figure class="preview table">
      <PoolTable problem={problem} shot={shot} isAnimated={false} />
      <figcaption>
        <p class="landing">{met ? "The shot meets the goal." : why}</p>
        <p>Goal: {describeGoal(goal)}</p>
      </figcaption>
    </figure>
  );
}

export const POOL_MAP_VIEW: SystemView = {
  label: "pool",
  VariantControls: PhysicsControls,
  OptionFields: PuzzleFields,
  Preview: ({ cells }: PreviewProps) => (
    <>
      {cells.map((cell, index) => (
        <ShotPreview key={index} cell={cell} />
      ))}
    </>
  ),
};
