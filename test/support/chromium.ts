import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** `$CHROMIUM`, or `chromium` on the PATH. */
export const CHROMIUM =
  process.env.CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, "chromium"))
    .find((path) => existsSync(path));

export const launchChromium = () =>
  chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--disable-gpu",
      "--no-first-run",
    ],
  });

/** Waits until the page has rendered and no element is `aria-busy`. */
export const waitUntilIdle = (page) =>
  page.waitForFunction(
    () =>
      !document.querySelector('[aria-busy="true"], #app:empty') &&
      document.readyState === "complete",
  );
