import { h } from "preact";
import { render } from "preact-render-to-string";
import { expect, test, vi } from "vitest";
import { createGame, DEFAULTS } from "../../lib/site/client/play/game.js";
import { getTaskView } from "../../lib/site/client/views/index.js";
import { playTrialSync } from "../../lib/trial/loop.js";

// The views import the worker pools, which read the core count when loaded.
vi.hoisted(() => vi.stubGlobal("navigator", { hardwareConcurrency: 1 }));

async function playAtRandom(task, method) {
  const { manifest, trial } = await createGame({ ...DEFAULTS, task, method });
  const attempts = playTrialSync(trial, ({ length }) => ({
    answer: trial.task.randomAnswer(trial.random("answer", length)),
  }));
  return { view: getTaskView(manifest.tasks[0].kind), trial, attempts };
}

test.for(["aim-medium", "identify-medium"])(
  "%s reveals its hidden values only after the game",
  async (task) => {
    const { view, trial, attempts } = await playAtRandom(task, "simlm");
    const { hidden, ...visibleProblem } = trial.problem;
    const visibleAttempts = attempts.map(({ answer, outcome }) => ({
      answer,
      outcome: { detail: outcome.detail },
    }));
    const picture = render(h(view.PlayPlot, { trial, attempts }));
    expect(picture).toContain('class="ball"');
    expect(
      render(
        h(view.PlayPlot, {
          trial: { ...trial, problem: visibleProblem },
          attempts: visibleAttempts,
        }),
      ),
    ).toBe(picture);
    expect(render(h(view.AttemptsPlot, { problem: trial.problem, attempts, step: 0 }))).toContain(
      `gravity ${hidden.gravity.toFixed(2)}`,
    );
  },
);

test.for(["aim-medium", "identify-medium"])(
  "%s draws no simulation for a method without feedback",
  async (task) => {
    const { view, trial, attempts } = await playAtRandom(task, "self-critique");
    expect(render(h(view.PlayPlot, { trial, attempts }))).toBe(
      render(h(view.PlayPlot, { trial, attempts: [] })),
    );
  },
);
