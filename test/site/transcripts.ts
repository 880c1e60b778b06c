import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadRuns, transcript, trialRows } from "../../lib/index.js";
import { computeFingerprint } from "../../lib/log/fingerprint.js";
import { waitUntilIdle } from "../support/chromium.js";
import { createTemporaryDirectory } from "../support/cli.js";
import {
  editLines,
  editManifest,
  formatThrowReply,
  runWithMockModel,
} from "../support/mock-model.js";
import { clickButton, expectText, MARKUP, MODEL, openPage, site } from "../support/site.js";
import { expectAccessible } from "./pages.js";

async function dropDirectory(page, directory) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [directory], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
}

export function registerTranscriptTests() {
  test("filters find the library's rows, and the URL stores the selected trial", async () => {
    const rows = trialRows(await loadRuns(site.runs));
    const page = await openPage("transcripts.html", { from: "http" });
    await expectText(page, "[role=status]").toContain(`of ${rows.length} trials`);
    await page.getByLabel("Outcome").selectOption("unanswered");
    await expectText(page, "[role=status]").toContain(
      `of ${rows.filter((row) => !row.answered).length} trials`,
    );
    const filters = { Model: MODEL, Task: "sine-varied", Method: "simlm", Outcome: "miss" };
    for (const [label, value] of Object.entries(filters))
      await page.getByLabel(label).selectOption(value);
    const misses = rows.filter(
      (row) => row.task === "sine-varied" && row.method === "simlm" && row.answered && !row.success,
    );
    await expectText(page, "[role=status]").toContain(`of ${misses.length} trials`);
    await clickButton(page, "Next page");
    await page.waitForURL(/trial=/);
    await page.reload();
    await expectText(page, ".trial-viewer h2").toBe(
      `${MODEL}, simlm on sine-varied, trial ${misses[6].trial}: miss`,
    );
    await expectText(page, "tr[aria-current=true]").toContain(misses[6].cappedError.toFixed(2));
    await page.goto(`${site.http}transcripts.html#trial=other/flat/cot/0/3`);
    await expectText(page, ".error-message").toContain("other/flat/cot/0/3 is missing");
    expect(await page.locator(".trial-viewer").count()).toBe(0);
  });

  test.for(["sine-varied", "pool"])(
    "stepping through a trial of %s shows every message and answer",
    async (task) => {
      const [{ trials }] = await loadRuns(site.runs);
      const { attempts } = trials.find((trial) => trial.task === task && trial.method === "simlm");
      const page = await openPage(`transcripts.html#task=${task}&method=simlm`);
      const read = [];
      for (const [index, { outcome }] of attempts.entries()) {
        await clickButton(page, `Answer ${index + 1}`);
        read.push(...(await page.locator(".message p").allTextContents()).slice(0, -1));
        const expectedText = outcome?.error?.toFixed(2) ?? outcome?.verdict ?? "gave no";
        await expectText(page, ".attempt-plots figcaption >> nth=0").toContain(expectedText);
      }
      expect(read).toEqual(transcript(attempts).map(({ content }) => content));
      await waitUntilIdle(page);
      expect(await page.locator(".mark").count()).toBe(
        attempts.filter(({ answer }) => answer).length,
      );
      await expectAccessible(page);
    },
  );

  test("reasoning, text and tool calls are shown as separate messages", async () => {
    const toolCall = { id: "1", name: "lookup", arguments: JSON.stringify({ query: MARKUP }) };
    const reply = {
      text: formatThrowReply(4),
      reasoning: `Hidden ${MARKUP}`,
      toolCalls: [toolCall],
    };
    const { out } = await runWithMockModel(() => reply, { methods: ["cot"] });
    const page = await openPage("transcripts.html");
    await dropDirectory(page, out);
    await expectText(page, ".message.assistant b").toBe(
      "Reasoning (not sent back)\nModel\nTool call: lookup",
    );
    await expectText(page, ".message.assistant p").toBe(
      [reply.reasoning, reply.text, toolCall.arguments].join("\n"),
    );
  });

  test("each tool call of tool-use is a step, and its result precedes the next reply", async () => {
    const toolCalls = [JSON.stringify({ height: 10, horizontal_velocity: 4 }), MARKUP].map(
      (text) => ({ name: "simulate", arguments: text }),
    );
    const complete = async ({ messages }) =>
      messages.length > 2 ? { text: formatThrowReply(5) } : { text: "", toolCalls };
    const model = { name: "mock", supportsTools: true, complete };
    const { out } = await runWithMockModel(undefined, { model, methods: ["tool-use"] });
    const page = await openPage("transcripts.html");
    await dropDirectory(page, out);
    await expectText(page, ".steps button").toBe("Call 1\nCall 2\nAnswer 3");
    await expectText(page, ".message.assistant p").toBe(
      toolCalls.map((call) => call.arguments).join("\n"),
    );
    await clickButton(page, "Answer 3");
    await expectText(page, ".message.tool p").toMatch(/^Simulation: .*\nThe arguments must be/);
  });

  test("a throw is animated", async () => {
    const page = await openPage("transcripts.html#outcome=success", {
      reducedMotion: "no-preference",
    });
    await clickButton(page, "Replay");
    const getBallX = async () => Number(await page.locator(".ball").getAttribute("cx"));
    const early = await getBallX();
    await expect.poll(getBallX, { timeout: 10_000 }).toBeGreaterThan(early + 50);
  });

  test("a dropped run may have a BOM, CRLF and a partial line, and a directory of runs can be selected", async () => {
    const { out } = await runWithMockModel(undefined, { trials: 130, methods: ["cot"] });
    const lines = join(out, "trials.jsonl");
    writeFileSync(lines, `\ufeff${readFileSync(lines, "utf8").replaceAll("\n", "\r\n")}{"task":`);
    const page = await openPage("transcripts.html");
    await dropDirectory(page, out);
    await expectText(page, "[role=status]").toContain("of 130 trials");
    await page.getByLabel("Page", { exact: true }).fill("22");
    await page.getByLabel("Page", { exact: true }).press("Enter");
    await expectText(page, ".trial-viewer h2").toContain("scripted, cot on flat, trial 126");
    await expectText(page, ".message.assistant").toContain("Some thought.");

    const both = createTemporaryDirectory();
    for (const name of ["one", "two"]) cpSync(out, join(both, name), { recursive: true });
    writeFileSync(join(both, "manifest.json"), '{"name": "A web app"}');
    await page.locator("[type=file]").setInputFiles(both);
    await expectText(page, ".error-message").toMatch(/^Skipped a directory.*manifest.json/);
    await expectText(page, "[role=status]").toContain(`of ${3 * 130 + 160} trials`);
  });

  test("an invalid run directory shows an inline error", async () => {
    const page = await openPage("transcripts.html#task=flat", { from: "http" });
    // Emulates Firefox and Safari, which only have the entries API.
    await page.evaluate("delete DataTransferItem.prototype.getAsFileSystemHandle");
    const { out } = await runWithMockModel();
    let fingerprint = "";
    editManifest(out, (manifest) => {
      manifest.tasks[0].setup.terrain = "moon";
      fingerprint = computeFingerprint(manifest, "flat", manifest.cells[0]);
    });
    await dropDirectory(page, out);
    await expectText(page, ".error-message").toContain("line 1 has fingerprint");
    editLines(out, (lines) => lines.map((line) => ({ ...line, fingerprint })));
    await dropDirectory(page, out);
    await expectText(page, ".error-message").toContain('Unknown terrain "moon"');
    await expectText(page, ".message.assistant").toContain("Some thought.");
    appendFileSync(join(out, "trials.jsonl"), "not JSON\n");
    await dropDirectory(page, out);
    await expectText(page, ".error-message").toContain("trials.jsonl, line 7 is not valid JSON");
    await dropDirectory(page, createTemporaryDirectory());
    await expectText(page, ".error-message").toContain("No run found");
  });
}
