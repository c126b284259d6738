// Asks the service for its overview while the page is visible, and redraws every second so that ages tick.
/** @import { Overview } from "../../../../../packages/contracts/src/overview.ts" */
import { patch } from "./dom.browser.js";
import { render, withoutContact } from "./view.browser.js";

const POLL_MS = 2000;
const TIMEOUT_MS = 4000;

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));

/** @type {{ overview: Overview, wallMs: number, steadyMs: number } | undefined} */
let last;
let failed = false;
let asking = false;

function draw() {
  if (document.hidden || !(last || failed)) return;
  // The steady clock may stop while a laptop sleeps, and the wall clock may be set back.
  const elapsedMs = last ? Math.max(Date.now() - last.wallMs, performance.now() - last.steadyMs) : 0;
  const cutOff = failed || elapsedMs > POLL_MS + TIMEOUT_MS;
  const overview = last && (cutOff ? withoutContact(last.overview) : last.overview);
  patch(page, render(overview, cutOff, overview ? Date.parse(overview.now) + elapsedMs : 0));

  // Without ages, so that a screen reader speaks only when something changes.
  const summary = overview && !cutOff ? `etcd: ${overview.etcd.label}. Backup: ${overview.loss.label}.` : "No contact.";
  if (announcer.textContent === summary) return;
  announcer.textContent = summary;
  document.title = [summary, overview?.cluster, "etcdward"].filter(Boolean).join(" · ");
}

async function poll() {
  if (document.hidden || asking) return;
  asking = true;
  try {
    const response = await fetch("api/v1/overview", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    /** @type {Overview} */
    const overview = await response.json();
    // A proxy in between may answer in the service's place.
    failed = !response.ok || !overview.etcd;
    if (!failed) last = { overview, wallMs: Date.now(), steadyMs: performance.now() };
  } catch {
    failed = true;
  }
  asking = false;
  draw();
}

document.addEventListener("visibilitychange", () => {
  draw();
  void poll();
});
setInterval(() => void poll(), POLL_MS);
setInterval(draw, 1000);
void poll();
