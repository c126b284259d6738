import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "@etcdward/runtime";
import { chromium } from "playwright-core";
import { expect, vi } from "vitest";
import { ETCDWARD } from "../harness/index.ts";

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

/** Presses the copy button within `selector`, and pastes the clipboard into a shell in a new folder. */
export async function paste(world, page, selector, env) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator(`${selector} button[data-copy]`).click();
  await expect.poll(() => page.locator(`${selector} button[data-copy]`).innerText()).toBe("Copied");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const folder = world.folder("shell");
  const PATH = `${dirname(ETCDWARD)}:${world.env.PATH}`;
  const output = await world.must("/bin/sh", ["-c", `cd ${folder} && ${command}`], { PATH, ...env });
  return { command, output, folder };
}

/** Waits until the page, the overview and the status have the same problems, and those are for `reasons`. */
export async function agreeOnProblems(page, health, reasons) {
  const look = async () => {
    const [status, overview, rows] = await Promise.all([
      health.json("/api/v1/status"),
      health.json("/api/v1/overview"),
      page.locator("#problems li").evaluateAll((items) =>
        items.map((item) => ({
          id: item.dataset.key,
          reason: item.querySelector(".badge").textContent,
          severity: item.querySelector(".small")?.textContent.split(" ")[0],
          since: item.querySelector("time")?.dateTime,
          message: item.querySelector(".cause").textContent,
          remedy: [...(item.querySelector(".remedy")?.childNodes ?? [])]
            .map((part) => (part.nodeName === "CODE" ? `\`${part.textContent}\`` : part.textContent))
            .join(""),
        })),
      ),
    ]);
    expect(rows.map(({ reason }) => reason).sort()).toEqual(reasons.toSorted());
    expect([rows, overview.problems]).toEqual([status.problems, status.problems]);
  };
  await vi.waitFor(look, { timeout: 60_000, interval: 500 });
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
