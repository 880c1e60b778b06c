import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadRuns, results, run } from "../../lib/index.js";
import { createTemporaryDirectory } from "./cli.js";
import { buildCompletion, startServer } from "./server.js";

/** The velocity that puts the third bounce at `target` on flat ground, from the closed form. */
export const computeFlatVelocity = (target, height = 10) =>
  target / (Math.sqrt((2 * height) / 9.81) * (1 + 2 * 0.9 ** 2 + 2 * 0.9 ** 4));

export const formatThrowReply = (velocity, fields = {}) =>
  `Some thought. ${JSON.stringify({ height: 10, horizontal_velocity: velocity, ...fields })}`;
export const getRound = ({ messages }) =>
  messages.filter(({ role }) => role === "assistant").length;
export const getTarget = ({ messages }) =>
  Number([...messages[1].content.matchAll(/target at x = (\d+) m\?/g)].at(-1)[1]);

/** A pure function of `request`. It hits the target on flat ground for 1 in 3 seeds, and never sends `done`. */
export const respondWithSeededHits = (request) =>
  formatThrowReply(
    computeFlatVelocity(getTarget(request)) +
      (request.seed % 3 === 0 ? 0 : 1 + (request.seed % 1000) / 100),
  );

/** A mock model that responds with the result of `respond`, and records each request. */
export function createMockModel(respond = respondWithSeededHits) {
  const requests = [];
  return {
    name: "scripted",
    requests,
    async complete(request) {
      requests.push(request);
      const response = await respond(request);
      return typeof response === "string"
        ? { text: response, usage: { input: 100, output: 10 } }
        : response;
    },
  };
}

/** Calls `run` with a mock model, and reads the directory back. */
export async function runWithMockModel(respond, options = {}) {
  const model = createMockModel(respond);
  const out = options.out ?? createTemporaryDirectory();
  const report = await run({
    tasks: ["flat"],
    methods: ["simlm"],
    trials: 1,
    model,
    ...options,
    out,
  });
  const [stored] = await loadRuns(out);
  return { out, report, requests: model.requests, stored, cells: results(stored) };
}

export const buildSeededCompletion = ({ body }) =>
  buildCompletion(
    respondWithSeededHits(body),
    {},
    { usage: { prompt_tokens: 100, completion_tokens: 10 } },
  );

/** A loopback server, and the start of a command that runs against it. */
export async function startServedRun(handleRequest = buildSeededCompletion) {
  const server = await startServer(handleRequest);
  const out = createTemporaryDirectory();
  return {
    ...server,
    out,
    args: [
      "run",
      "--model",
      "openai:test",
      "--base-url",
      server.url,
      "--task",
      "flat",
      "--out",
      out,
    ],
  };
}

export const readLines = (directory) =>
  readdirSync(directory)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) =>
      readFileSync(join(directory, name), "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );

/** Rewrites a run's trials, to simulate a manual edit. */
export function editLines(directory, edit) {
  const lines = readLines(directory).filter(({ warmUp }) => !warmUp);
  writeFileSync(
    join(directory, "trials.jsonl"),
    (edit(lines) ?? lines).map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
}

export function editManifest(directory, edit) {
  const manifest = JSON.parse(readFileSync(join(directory, "manifest.json"), "utf8"));
  edit(manifest);
  writeFileSync(join(directory, "manifest.json"), JSON.stringify(manifest));
}

/** A run's results, without its name. */
export const readScores = async (directory) =>
  results(await loadRuns(directory)).map(({ run: _, ...cell }) => cell);
