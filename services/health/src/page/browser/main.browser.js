// Asks the service for its overview while the page is visible, and redraws every second so that ages tick.
/** @import { Overview } from "../../../../../packages/contracts/src/overview.ts" */
import { patch } from "./dom.browser.js";
import { render, withoutContact } from "./view.browser.js";

const POLL_MS = 2000;
const TIMEOUT_MS = 4000;
const COPIED_MS = 3000;
const MOST_HELD = 8;

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));

/** @type {{ overview: Overview, wallMs: number, steadyMs: number } | undefined} */
let last;
let failed = false;
/** The request under way. @type {AbortController | undefined} */
let asking;
/** The part of the restore points that is wanted. @type {Record<string, string>} */
let position = {};
/** The recorded moment that is wanted, in milliseconds. Empty for the end. */
let moment = "";
/** True from a turn of the list until its answer: the rows on show are then being left. */
let leaving = false;
/** @type {{ id: string, label: string, untilMs: number } | undefined} */
let copied;

function draw() {
  if (document.hidden || !(last || failed)) return;
  // The steady clock may stop while a laptop sleeps, and the wall clock may be set back.
  const elapsedMs = last ? Math.max(Date.now() - last.wallMs, performance.now() - last.steadyMs) : 0;
  const cutOff = failed || elapsedMs > POLL_MS + TIMEOUT_MS;
  const overview = last && (cutOff ? withoutContact(last.overview) : last.overview);
  if (copied && performance.now() > copied.untilMs) copied = undefined;
  const focused = document.activeElement;
  patch(page, render(overview, cutOff, overview ? Date.parse(overview.now) + elapsedMs : 0, copied));
  // A row that changes its place is taken out and put back, which drops the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });

  // Without ages, so that a screen reader speaks only when something changes.
  const summary = overview && !cutOff ? `etcd: ${overview.etcd.label}. Backup: ${overview.loss.label}.` : "No contact.";
  if (announcer.textContent === summary) return;
  announcer.textContent = summary;
  document.title = [summary, overview?.cluster, "etcdward"].filter(Boolean).join(" · ");
}

/** Names the rows that are in use, so that the service keeps them in view. */
function query() {
  const parameters = new URLSearchParams({ ...position, ...(moment && { moment }) });
  const rows = ["li:focus-within", "li:has(> [open])"].flatMap((row) => [
    ...page.querySelectorAll(`#points > ol > ${row}`),
  ]);
  for (const row of leaving ? [] : [...new Set(rows)].slice(0, MOST_HELD))
    parameters.append("hold", row.getAttribute("data-key") ?? "");
  return parameters.size > 0 ? `?${parameters}` : "";
}

async function poll() {
  if (document.hidden || asking) return;
  const own = (asking = new AbortController());
  try {
    const signal = AbortSignal.any([own.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const response = await fetch(`api/v1/overview${query()}`, { signal });
    /** @type {Overview} */
    const overview = await response.json();
    if (asking !== own) return;
    // A proxy in between may answer in the service's place.
    failed = !response.ok || !overview.etcd;
    if (!failed) last = { overview, wallMs: Date.now(), steadyMs: performance.now() };
    leaving &&= failed;
  } catch {
    if (asking !== own) return;
    failed = true;
  }
  asking = undefined;
  draw();
}

/** @param {Record<string, string>} wanted */
function turnTo(wanted) {
  position = wanted;
  leaving = true;
  askAgain();
}

function askAgain() {
  asking?.abort();
  asking = undefined;
  void poll();
}

/** The clipboard's own API is there only on https and localhost, and this page is often neither. @param {Element} code */
async function copy(code) {
  getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

/** @param {HTMLButtonElement} button */
async function press({ dataset, previousElementSibling: code }) {
  const { turn, copy: id } = dataset;
  const cursor = (turn === "newer" || turn === "older") && last?.overview.timeline?.[turn];
  if (cursor) turnTo({ find: position["find"] ?? "", ...cursor });
  if (id === undefined || !code) return;
  copied = { id, label: (await copy(code)) ? "Copied" : "Press Ctrl+C", untilMs: performance.now() + COPIED_MS };
  draw();
}

page.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) void press(target);
});
page.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  if (target.id !== "moment") return turnTo({ find: target.value });
  moment = target.value === target.max ? "" : `${target.value}000`;
  askAgain();
});
document.addEventListener("visibilitychange", () => {
  draw();
  void poll();
});
setInterval(() => void poll(), POLL_MS);
setInterval(draw, 1000);
void poll();
