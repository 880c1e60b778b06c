import { expect, test } from "vitest";
import { judge, loadRuns, results, simulateShot } from "../../lib/index.js";
import { waitUntilIdle } from "../support/chromium.js";
import { computeFlatVelocity, formatThrowReply, runWithMockModel } from "../support/mock-model.js";
import {
  clickButton,
  dragPointer,
  expectText,
  getPixelPosition,
  MODEL,
  openPage,
  site,
} from "../support/site.js";
import { expectAccessible } from "./pages.js";

async function submitThrow(page, velocity, height = 10) {
  await page.getByLabel("Height (m)").fill(String(height));
  await page.getByLabel("Velocity (m/s)").fill(String(velocity));
  await page.keyboard.press("Enter");
}

/** Converts table coordinates (m) to fractions of the plot area, which has a 0.14 m border. */
const toTableFractions = (x, y) => [(x + 0.14) / 1.2706, (y + 0.14) / 2.2612];
const readNumberField = async (page, label) => Number(await page.getByLabel(label).inputValue());

export function registerPlayTests() {
  test.for(["paper", "released"])(
    "under %s, a person gets the same question, feedback and attempt limit as a model",
    async (protocol) => {
      const { requests } = await runWithMockModel(() => formatThrowReply(4), {
        tasks: ["sine-varied"],
        protocol,
      });
      const viewport = { width: 360, height: 640 };
      const page = await openPage(`play.html#task=sine-varied&protocol=${protocol}`, { viewport });
      for (const index of requests.keys()) {
        await submitThrow(page, 4);
        await expectText(page, ".current-turn").toContain(`You, answer ${index + 1}`);
        const isInView = ({ y, height }) => y >= 0 && y + height <= viewport.height;
        await expect
          .poll(async () => isInView(await page.locator(".current-turn").boundingBox()))
          .toBe(true);
      }
      await expectText(page, ".game-result").toContain("A miss");
      const [briefing, question, ...later] = requests
        .at(-1)
        .messages.filter(({ role }) => role !== "assistant");
      const receivedMessages = await page.locator(".message:not(.assistant) p").allTextContents();
      expect(receivedMessages.slice(0, -1)).toEqual([
        briefing.content,
        question.content,
        ...later.map(({ content }) => content.split("\n\n")[0]),
      ]);
    },
  );

  test("a game ends with its map, and a rank among the models and solvers", async () => {
    const page = await openPage("play.html");
    await submitThrow(page, 5, -1);
    await expectText(page, "form .error-message").toContain("That answer is impossible.");
    await expectText(page, "legend").toContain("Answer 1 of 6");
    expect(await page.locator("canvas").count()).toBe(0);
    await submitThrow(page, computeFlatVelocity(50.5));
    await page.waitForURL(/moves=/);
    await page.reload();
    await clickButton(page, "Stop with my last answer");
    await expectText(page, ".game-result h2").toBe("Success: 0.50 m from the target");
    await expectText(page, ".ranking h2").toBe("You rank 2 of 6");
    const cot = results(await loadRuns(site.runs)).find(
      ({ task, method }) => task === "flat" && method === "cot",
    );
    await expectText(page, ".ranking tbody").toContain(
      `${MODEL}, cot, 0-shot${cot.cappedError.toFixed(2)}`,
    );
    await expectText(page, ".ranking").toContain("A solver's best answer counts");
    await expectText(page, ".success-rate").toContain("of 250,000");
    await expectAccessible(page);
    await clickButton(page, "Play another");
    await expectText(page, "legend").toContain("Answer 1 of 6");
  });

  test("pool is aimed on the table, and its layout can then be practised", async () => {
    const page = await openPage("play.html#task=pool");
    await page.mouse.click(
      ...(await getPixelPosition(page.locator(".draggable"), ...toTableFractions(0.1, 0.4953))),
    );
    expect(await readNumberField(page, "Heading")).toBeCloseTo(180, 0);
    for (let shot = 1; shot <= 4; shot++) {
      await expectText(page, "legend").toContain(`Answer ${shot} of 4`);
      await clickButton(page, "Shoot");
    }
    await expectText(page, ".ranking").toContain("ghost-ball");
    await waitUntilIdle(page);
    expect(await page.locator(".mark").count()).toBe(4);
    await clickButton(page, "Practise this table");
    expect(await readNumberField(page, "x (m)")).toBe(0.4953);
  });

  test("on the practice table a ball is dragged, and the search finds a shot that works", async () => {
    const page = await openPage("play.html#task=practice", { from: "http" });
    const table = page.locator(".draggable");
    await dragPointer(page, table, toTableFractions(0.6, 1.2), toTableFractions(0.3, 1.5));
    const red = [await readNumberField(page, "x (m)"), await readNumberField(page, "y (m)")];
    expect(red).toEqual([expect.closeTo(0.3, 1), expect.closeTo(1.5, 1)]);
    await page.getByLabel("Pocket").selectOption("lt");
    await clickButton(page, "Ask the search");
    await expectText(page, ".message").toContain("The shot meets the goal.");
    const [V, phi, theta, a, b] = await Promise.all(
      ["Speed", "Heading", "Elevation", "Side", "Top"].map((label) => readNumberField(page, label)),
    );
    const result = simulateShot({ balls: { cue: [0.5, 0.5], red }, shot: { V, phi, theta, a, b } });
    expect(judge({ pot: [{ ball: "red", pocket: "lt" }] }, result).met).toBe(true);
    await page.getByLabel("x (m)").fill("5");
    await page.keyboard.press("Enter");
    await expectText(page, ".error-message").toContain("is off the table");
  });

  test("a mistyped task suggests the closest name", async () => {
    await expectText(await openPage("play.html#task=sien"), ".error-message").toContain(
      'Did you mean "sine"?',
    );
  });
}
