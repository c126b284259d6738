// The period as one picture: a lane for each kind of thing, and the gaps as hatched bands that also show without colour.
import { iso, type ReportOutput } from "@etcdward/contracts";
import { markup } from "./markup.ts";
import { duration, time } from "./sections.ts";

const [WIDTH, LEFT, RIGHT] = [960, 104, 944];
const [TOP, LANE] = [26, 26];
const BAND = 54;
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const TICK_STEPS = [
  1000,
  5000,
  15_000,
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  HOUR,
  3 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
  7 * DAY,
  14 * DAY,
];
const MOST_TICKS = 8;
/** However short a gap is in a long period, it can be seen. */
const NARROWEST = 4;
const LABEL_WIDTH = 60;

export function pictureOf(report: ReportOutput) {
  const [fromMs, toMs] = [Date.parse(report.from), Date.parse(report.to)];
  const spanMs = Math.max(toMs - fromMs, 1);
  const xOf = (at: string) =>
    Math.round(LEFT + (RIGHT - LEFT) * Math.min(1, Math.max(0, (Date.parse(at) - fromMs) / spanMs)));
  const extentOf = (from: string, to: string) => {
    const x = Math.min(xOf(from), RIGHT - NARROWEST);
    return { x, width: Math.max(NARROWEST, xOf(to) - x) };
  };
  /** One stroke for each column, however many entries fall in it. */
  const strokes = (entries: readonly { at: string }[], y: number, height: number, style: string) =>
    markup`<path class="${style}" d="${[...new Set(entries.map(({ at }) => xOf(at)))].map((x) => `M${x} ${y}v${height}`)}"/>`;
  const symbols = (entries: readonly { at: string }[], y: number, symbol: string) =>
    [...new Set(entries.map(({ at }) => xOf(at)))].map((x) => markup`<use href="#${symbol}" x="${x}" y="${y}"/>`);

  const { saves, gaps, failures, missed, drills, deletions } = report;
  const sound = saves.filter(({ destinations, flaw }) => destinations.length > 0 && !flaw);
  const middle = (lane: number) => TOP + BAND + LANE * (lane + 0.5) + 4;
  const bottom = middle(3.5);
  const lanes = ["Failures", "Missed slots", "Drills", "Deletions"].map(
    (name, lane) =>
      markup`<text x="0" y="${middle(lane) + 4}">${name}</text><path class="rule" d="M${LEFT} ${middle(lane)}H${RIGHT}"/>`,
  );

  const stepMs = TICK_STEPS.find((step) => spanMs / step <= MOST_TICKS) ?? Math.ceil(spanMs / MOST_TICKS / DAY) * DAY;
  const ticks = [];
  for (let tickMs = Math.ceil(fromMs / stepMs) * stepMs; tickMs <= toMs; tickMs += stepMs) {
    const [x, text] = [xOf(iso(tickMs)), time(iso(tickMs))];
    const label = stepMs >= DAY ? text.slice(0, 10) : stepMs >= MINUTE ? text.slice(5, 16) : text.slice(11);
    ticks.push(
      markup`<path class="rule" d="M${x} ${TOP}V${bottom + 4}"/><text class="mid" x="${Math.min(x, WIDTH - 40)}" y="${bottom + 18}">${label}</text>`,
    );
  }

  // The longest first, so that a label which does not fit is a short gap's.
  const labelled: number[] = [];
  const bands = gaps
    .toSorted((a, b) => b.seconds - a.seconds)
    .map(({ from, to, seconds }) => {
      const { x, width } = extentOf(from, to);
      const centre = Math.min(x + width / 2, WIDTH - LABEL_WIDTH / 2);
      const fits = labelled.every((other) => Math.abs(other - centre) >= LABEL_WIDTH);
      if (fits) labelled.push(centre);
      return markup`<rect class="gap" x="${x}" y="${TOP - 6}" width="${width}" height="${BAND + 12}"><title>No snapshot from ${time(from)} to ${time(to)}</title></rect>${
        fits && markup`<text class="mid alarm" x="${centre}" y="${TOP - 11}">${duration(seconds)}</text>`
      }`;
    });
  const covered = sound[0] && extentOf(sound[0].at, report.to);
  const isBlankBefore = covered && covered.x - LEFT > 200 && !gaps.some(({ from }) => from === report.from);

  return markup`<svg viewBox="0 0 ${WIDTH} ${bottom + 26}" role="img" aria-label="The period, with ${sound.length} sound snapshots and ${gaps.length} gaps. The tables below have the same facts.">
<defs><pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6" fill="#fde8e6"/><rect width="2.5" height="6" fill="#b3261e"/></pattern>
<path id="cross" class="cross" d="M-4-4l8 8M4-4l-8 8"/><circle id="dot" class="dot" r="4"/><circle id="ring" class="ring" r="3.5"/><path id="diamond" class="diamond" d="M0-6l6 6-6 6-6-6z"/></defs>
${ticks}${lanes}<text x="0" y="${TOP + BAND / 2 + 4}">Snapshots</text>
${covered && markup`<rect class="covered" x="${covered.x}" y="${TOP}" width="${covered.width}" height="${BAND}"/>`}
${isBlankBefore && markup`<text class="mid" x="${(LEFT + covered.x) / 2}" y="${TOP + BAND / 2 + 4}">before the first known snapshot</text>`}
${strokes(sound, TOP + 14, BAND - 28, "save")}${bands}
${symbols(
  failures.filter(({ recovered }) => recovered),
  middle(0),
  "ring",
)}${symbols(
    failures.filter(({ recovered }) => !recovered),
    middle(0),
    "cross",
  )}
${missed.map(({ firstSlot, lastSlot }) => extentOf(firstSlot, lastSlot)).map(({ x, width }) => markup`<rect class="missed" x="${x}" y="${middle(1) - 6}" width="${width}" height="12"/>`)}
${symbols(
  drills.filter(({ ok }) => ok),
  middle(2),
  "dot",
)}${symbols(
    drills.filter(({ ok }) => !ok),
    middle(2),
    "cross",
  )}
${strokes(
  deletions.filter(({ reason }) => reason !== "Requested"),
  middle(3) - 3,
  6,
  "pruned",
)}${symbols(
    deletions.filter(({ reason }) => reason === "Requested"),
    middle(3),
    "diamond",
  )}
</svg>`;
}
