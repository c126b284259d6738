// The report as one page, to file or print. It has no script and loads nothing, and its policy forbids both.
import type { ReportOutput } from "@etcdward/contracts";
import manifest from "../../../../../package.json" with { type: "json" };
import { Markup, markup } from "./markup.ts";
import { pictureOf } from "./picture.ts";
import { figuresOf, type Section, sectionsOf, sentence, time } from "./sections.ts";

const STYLE = new Markup(`
@page { margin: 16mm 14mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif; } }
body { font: 14px/1.45 system-ui, sans-serif; color: #1b1f23; background: #fff; max-width: 1040px; margin: 32px auto; padding: 0 20px; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.15em; margin: 1.7em 0 0.2em; break-after: avoid; }
p { margin: 0.2em 0 0.5em; }
.quiet, figcaption, dt { color: #555e67; }
h2 + .quiet { break-after: avoid; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(7.5em, 1fr)); gap: 8px; margin: 20px 0; }
dl div { border: 1px solid #ccd2d8; border-radius: 6px; padding: 8px 10px; }
dd { margin: 0; font-size: 0.9em; }
dd.value { font-size: 1.6em; font-weight: 600; }
dl .bad { border: 2px solid #b3261e; }
.bad .value { color: #b3261e; }
aside { border-left: 4px solid #9a6700; background: #fff8e6; padding: 6px 12px; margin: 8px 0; break-inside: avoid; }
figure { margin: 20px 0; break-inside: avoid; }
figcaption { font-size: 0.9em; }
svg { width: 100%; font-size: 12px; fill: #555e67; }
.mid { text-anchor: middle; }
.alarm { fill: #b3261e; font-weight: 700; }
.rule { stroke: #dde1e5; }
.covered { fill: #dcefe2; }
.save { stroke: #4d9a68; stroke-width: 1.2; }
.gap { fill: url(#hatch); stroke: #b3261e; stroke-width: 1.5; }
.cross { stroke: #b3261e; stroke-width: 2; }
.dot { fill: #1a7f45; }
.ring { fill: #fff; stroke: #9a6700; stroke-width: 1.5; }
.missed { fill: #9a6700; }
.pruned { stroke: #a5adb5; }
.diamond { fill: #1b1f23; }
section { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.92em; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 4px 8px; border-bottom: 1px solid #dde1e5; }
th { border-bottom-color: #1b1f23; }
th, .whole { white-space: nowrap; }
tr { break-inside: avoid; }
tr.bad td:first-child { border-left: 3px solid #b3261e; }
@media print {
  body { font-size: 9pt; margin: 0; padding: 0; print-color-adjust: exact; }
  section { overflow: visible; }
  section:not(.appendix) + .appendix { break-before: page; }
}`);

/** Times and short names stay on one line. */
const LONGEST_UNBROKEN = 20;

function sectionOf({ title, note, headings, rows, none, isAppendix }: Section) {
  const cell = (text: string) => markup`<td${text.length <= LONGEST_UNBROKEN && markup` class="whole"`}>${text}</td>`;
  const body = rows.map(({ cells, isBad }) => markup`<tr${isBad && markup` class="bad"`}>${cells.map(cell)}</tr>\n`);
  const table = markup`${note && markup`<p class="quiet">${note}</p>`}<table><thead><tr>${headings.map((text) => markup`<th scope="col">${text}</th>`)}</tr></thead><tbody>\n${body}</tbody></table>`;
  return markup`<section${isAppendix && markup` class="appendix"`}><h2>${isAppendix && "Appendix: "}${title}</h2>${rows.length > 0 ? table : markup`<p>${none}</p>`}</section>\n`;
}

export function reportAsHtml(report: ReportOutput): string {
  const { cluster, from, to, warnings, history } = report;
  const figures = figuresOf(report).map(
    ({ label, value, detail, isBad }) =>
      markup`<div${isBad && markup` class="bad"`}><dt>${label}</dt><dd class="value">${value}</dd><dd>${detail}</dd></div>`,
  );
  const sections = sectionsOf(report).filter(({ isAppendix, rows }) => !isAppendix || rows.length > 0);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>etcd backups of ${cluster}, ${from.slice(0, 10)} to ${to.slice(0, 10)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>etcd backups of ${cluster}</h1>
<p>From ${time(from)} to ${time(to)}. All times are UTC.</p>
<p class="quiet">Made by etcdward ${manifest.version} from the destinations alone, with ${history.records} history records. Snapshots that were deleted since are counted.</p>
<dl>${figures}</dl>
${warnings.map(({ message, remedy }) => markup`<aside>${sentence(message)} ${remedy}</aside>\n`)}
<figure>${pictureOf(report)}<figcaption>Green: backed up, with a stroke for each snapshot. Red hatching: a gap, with its length. ✕ failed. ○ failed, and later succeeded. ● drill passed. ◆ deleted on request; grey strokes, by retention.</figcaption></figure>
${sections.map(sectionOf)}</body>
</html>
`.text;
}
