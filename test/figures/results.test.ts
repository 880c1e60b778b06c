import { expect, test } from "vitest";
import {
  attemptsFigure,
  difficultyFigure,
  examplesFigure,
  feedbackEffectsFigure,
  feedbackFigure,
  methodsFigure,
  sizeFigure,
  trialFigure,
} from "../../lib/figures/index.js";
import {
  difficultyRatios,
  droppedBallRun,
  feedbackEffects,
  loadPublished,
  results,
  resultsBySimulations,
  trialRows,
} from "../../lib/index.js";
import {
  formatThrowReply,
  getRound,
  respondWithSeededHits,
  runWithMockModel,
} from "../support/mock-model.js";
import { expectSnapshot } from "./snapshot.js";

const { table1 } = loadPublished();
const palm = table1.filter(({ model }) => model === "PaLM-2");

async function createRun(options = {}, script = respondWithSeededHits) {
  const mockRun = await runWithMockModel(script, {
    methods: ["cot", "simlm"],
    trials: 8,
    ...options,
  });
  return { ...mockRun.stored, name: "mine" };
}

const getAnnotationText = ({ layout }) => layout.annotations.map(({ text }) => text).join("\n");
const countPanels = ({ data }) => new Set(data.map(({ xaxis }) => xaxis)).size;

test("Figures 1 and 4 plot published raw means, measured capped errors and the floor", async () => {
  const measured = results(await createRun());
  const floor = results(await droppedBallRun({ tasks: ["flat"], trials: 1 }));
  const cells = [...palm, ...measured, ...floor];
  const figure = methodsFigure(cells);
  const getTrace = (name) => figure.data.find((trace) => trace.name === name);
  expect(getTrace("CoT, raw (published)").x).toEqual([34.84, 28.51, 22.41]);
  const { x, error_x } = getTrace("CoT, capped (measured)");
  expect(x[0] + error_x.array[0]).toBeCloseTo(measured[0].cappedErrorHigh, 9);
  expect(getTrace("dropped ball (reference)").x).toEqual([50, 50]);
  await expectSnapshot(figure, "methods");
  await expectSnapshot(examplesFigure(cells), "examples");
});

test("an outlier is capped, on the scale of the published panel", async () => {
  const measured = results(await createRun({}, () => formatThrowReply(130)));
  const { layout, data } = examplesFigure([...palm, ...measured]);
  expect(data.find(({ name }) => name === "CoT, capped (measured)").y).toEqual([100]);
  expect(layout.yaxis3.range).toEqual(layout.yaxis2.range);
});

test("a task with no trials has no panel, and no data is an error", async () => {
  const measured = results(await createRun());
  const figures = [examplesFigure, methodsFigure, sizeFigure];
  expect(figures.map((draw) => countPanels(draw(measured, { mine: 1 })))).toEqual([2, 1, 1]);
  for (const draw of figures) expect(() => draw([], {})).toThrow("cells has no");
});

test("labels are short and distinct, and a footnote gives the variant", async () => {
  const [cell] = results(await createRun());
  const model = "local:SmolLM2-360M-Instruct-Q8_0.gguf";
  const createFigure = (other) =>
    methodsFigure([
      { ...cell, model, variant: "step=0.01" },
      { ...cell, model, run: "other", ...other },
    ]);
  const figure = createFigure({ protocol: "released" });
  expect(figure.layout.yaxis.ticktext).toEqual([
    "SmolLM2-360M, paper, 0-shot",
    "SmolLM2-360M, released, 0-shot",
  ]);
  expect(getAnnotationText(figure)).toContain("Q8_0: paper protocol, step=0.01");
  expect(getAnnotationText(createFigure({}))).toContain(
    "[2] = SmolLM2-360M-Instruct-Q8_0 in run other",
  );
});

test("the change from first answer to last", async () => {
  const effects = feedbackEffects(await createRun({ methods: ["simlm", "shuffled"] }));
  const figure = feedbackEffectsFigure(effects);
  expect(figure.data.map(({ x }) => x[0])).toEqual([
    effects[0].change,
    effects[1].change,
    effects[0].effect,
  ]);
  await expectSnapshot(figure, "feedback-effects");
});

test("overlapping trials are counted", async () => {
  const run = await createRun({ methods: ["simlm"] }, () => formatThrowReply(5));
  const { data } = await attemptsFigure(run);
  expect(data.flatMap(({ text }) => text ?? [])).toEqual(["8", "8"]);
});

test("error against size omits a model of unknown size", async () => {
  const sizes = { "Llama-2-70b-chat": 70, "Llama-2-7b-chat": 7, mine: 0.5 };
  const figure = sizeFigure([...table1, ...results(await createRun())], sizes);
  expect(figure.data.find(({ name }) => name.includes("published")).y).toEqual([41.95, 29.14]);
  expect(new Set(figure.rows.map(({ billions }) => billions))).toEqual(new Set([0.5, 7, 70]));
  await expectSnapshot(figure, "sizes");
});

test("Figure 3 draws no published value", async () => {
  const run = await createRun({ tasks: ["difficulty-1", "difficulty-9"] });
  const rows = trialRows(run);
  const firstAnswers = trialRows(run, { allowed: 1 });
  const [simlm, cot] = ["simlm", "cot"].map((name) => rows.filter(({ method }) => method === name));
  const figure = difficultyFigure(difficultyRatios(simlm, cot, { firstAnswers }));
  expect(figure.data.flatMap(({ name }) => name ?? [])).toEqual(
    Array(3).fill("scripted, 0-shot (measured)"),
  );
  await expectSnapshot(figure, "difficulty");
  const repeatUnsorted = (side) =>
    [2, 0, 1].flatMap((examples) => side.map((row) => ({ ...row, examples })));
  const { data } = difficultyFigure(difficultyRatios(repeatUnsorted(simlm), repeatUnsorted(cot)));
  expect(data.flatMap(({ name }) => name.match(/\d/) ?? [])).toEqual(["0", "1", "2"]);
});

test("capped error by simulations", async () => {
  const rows = await resultsBySimulations(await createRun(), {
    tasks: ["flat"],
    trials: 20,
    scoring: "both",
  });
  const figure = feedbackFigure(rows);
  expect(figure.data.findLast(({ name }) => name === "secant (reference)").y).toEqual(
    rows.filter(({ method }) => method === "secant").map(({ cappedError }) => cappedError),
  );
  expect(countPanels(figure)).toBe(2);
  await expectSnapshot(figure, "feedback");
});

test("answers keep their numbers past an unreadable one, and those off the map are counted", async () => {
  const replies = [formatThrowReply(5), "Hmm.", formatThrowReply(9), formatThrowReply(400)];
  const run = await createRun(
    { methods: ["simlm"], trials: 1, rounds: 3 },
    (request) => replies[getRound(request)],
  );
  const map = await attemptsFigure(run);
  expect(map.rows.map(({ answer, velocity }) => [answer, velocity])).toEqual([
    [1, 5],
    [3, 9],
    [4, 400],
  ]);
  expect(getAnnotationText(map)).toContain("1 off the map");
  await expectSnapshot(map, "attempts");
  const trial = await trialFigure(run, run.trials[0]);
  await expectSnapshot(trial, "trial");
  const { rows } = trial;
  expect(rows.map(({ velocity }) => velocity)).toEqual([5, undefined, 9, 400]);
  expect(await attemptsFigure(await createRun({ tasks: ["flat-varied"] }))).toBeUndefined();
});
