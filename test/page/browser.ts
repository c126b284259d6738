import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@etcdward/runtime";
import { chromium } from "playwright-core";

/** Without these, Chromium calls Google at every start. */
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export async function startChromium(world) {
  const names = process.env["CHROMIUM"] ? [process.env["CHROMIUM"]] : ["chromium", "chromium-browser"];
  const executablePath = names.map(findProgram).find(Boolean);
  if (!executablePath)
    throw new Error(`${names[0]} is missing: install it (apt-get install chromium), or set CHROMIUM to its path`);
  const browser = await chromium.launch({ executablePath, args: QUIET_FLAGS });
  world.defer(() => browser.close());
  return browser;
}

/** Opens a page, and records what it requests and complains of. */
export async function visit(browser, url, prepare = async (_page) => {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const seen = { requests: [], errors: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("dialog", (dialog) => seen.errors.push(`dialog: ${dialog.message()}`));
  await prepare(page);
  const response = await page.goto(url);
  const text = async (selector) => (await page.locator(selector).allInnerTexts()).join("\n");
  return { page, response, text, ...seen };
}

/**
 * Shows the page in light and dark, on a desktop and a phone, and returns the views that scroll sideways.
 * With PAGE_SHOTS set to a folder, it leaves a screenshot of each there.
 */
export async function overflowingViews(page, name) {
  const folder = process.env["PAGE_SHOTS"];
  const overflowing = [];
  for (const width of [360, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      const view = `${name}-${width}-${colorScheme}`;
      if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) overflowing.push(view);
      if (!folder) continue;
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, `${view}.png`), fullPage: true });
    }
  }
  return overflowing;
}
