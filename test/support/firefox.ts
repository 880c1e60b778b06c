import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

/** `$FIREFOX`, or `firefox-esr` or `firefox` on the PATH. */
export const FIREFOX =
  process.env.FIREFOX ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => ["firefox-esr", "firefox"].map((name) => join(directory, name)))
    .find((path) => existsSync(path));

/** `npm ci` omits Puppeteer, which takes 50 MB and is useless without Firefox. */
export const HAS_PUPPETEER = existsSync(
  new URL("../../node_modules/puppeteer-core", import.meta.url),
);

/** Playwright needs a patched Firefox, so Puppeteer drives the standard one over WebDriver BiDi. */
export const launchFirefox = () =>
  createRequire(import.meta.url)("puppeteer-core").launch({
    browser: "firefox",
    executablePath: FIREFOX,
    defaultViewport: { width: 1280, height: 900 },
    extraPrefsFirefox: {
      // Puppeteer's profile disables updates, telemetry and Safe Browsing. These disable the rest.
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "browser.region.network.url": "",
      // The default of a user's profile, which Puppeteer relaxes.
      "security.fileuri.strict_origin_policy": true,
      "ui.prefersReducedMotion": 1,
    },
  });
