import { describe, test } from "vitest";
import { CHROMIUM } from "../support/chromium.js";
import { useSite } from "../support/site.js";
import { registerEditorTests } from "./editor.js";
import { registerExplorerTests } from "./explorer.js";
import { registerFirefoxTests } from "./firefox.js";
import { registerPageTests } from "./pages.js";
import { registerPlayTests } from "./play.js";
import { registerTranscriptTests } from "./transcripts.js";

// All browser tests are registered here, so that they share one build and one browser.
if (CHROMIUM) {
  useSite();
  describe("pages", registerPageTests);
  describe("Edit and run", registerEditorTests);
  describe("Explorer", registerExplorerTests);
  describe("Transcripts", registerTranscriptTests);
  describe("Play", registerPlayTests);
  describe("in Firefox", registerFirefoxTests);
} else
  test("the site, in a browser", ({ skip }) => {
    const reason = "it needs chromium on the PATH, or its path in CHROMIUM";
    if (process.env.CI === "true") throw new Error(reason);
    console.warn(`Skipped the site's browser tests: ${reason}.`);
    skip(reason);
  });
