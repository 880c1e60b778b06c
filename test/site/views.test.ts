import { h } from "preact";
import { render } from "preact-render-to-string";
import { expect, test, vi } from "vitest";
import { createGame, DEFAULTS } from "../../lib/site/client/play/game.js";
import { getTaskView, PLAYABLE_TASKS } from "../../lib/site/client/views/index.js";

// The views import the worker pools, which read the core count when loaded.
vi.hoisted(() => vi.stubGlobal("navigator", { hardwareConcurrency: 1 }));

const listNames = (fields) => fields.map(({ name }) => name).sort();

test.for(PLAYABLE_TASKS)("the form of %s has exactly the task's fields", async (task) => {
  const { manifest, trial } = await createGame({ ...DEFAULTS, task });
  const view = getTaskView(manifest.tasks[0].kind);
  expect(view.playableTasks).toContain(task);
  expect(listNames(view.getFormFields(trial.task))).toEqual(listNames(trial.task.fields));
});

test("a family without a view gets a form from its fields, and a text-only transcript", () => {
  const view = getTaskView("pendulum");
  expect(
    view.getFormFields({ fields: [{ name: "length", units: ["m", "metres"] }, { name: "ratio" }] }),
  ).toEqual([
    { name: "length", label: "length (m)" },
    { name: "ratio", label: "ratio" },
  ]);
  expect(view.formatAnswer({ length: 1 / 3, ratio: 2 })).toBe("length = 0.333333, ratio = 2");
  expect(render(h(view.AttemptsPlot, {}))).toContain("only its text is shown");
});
