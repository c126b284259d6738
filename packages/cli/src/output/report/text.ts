import type { ReportOutput } from "@etcdward/contracts";
import { printable, table } from "../terminal.ts";
import { figuresOf, type Section, sectionsOf, sentence, time } from "./sections.ts";

const MOST_ROWS = 20;

function sectionAsText({ title, headings, rows, none }: Section) {
  if (rows.length === 0) return `${title}: ${none.toLowerCase()}\n`;
  const shown = rows.slice(-MOST_ROWS).map(({ cells }) => cells);
  const part = rows.length > MOST_ROWS ? `, the last ${MOST_ROWS} of ${rows.length}` : "";
  const upper = headings.map((heading) => heading.toUpperCase());
  return `${title}${part}:\n${table(upper, shown)}`;
}

export function reportAsText(report: ReportOutput): string {
  const { cluster, from, to, warnings } = report;
  const lines = (texts: string[]) => texts.map((text) => `${printable(text)}\n`).join("");
  return [
    lines([`Backups of cluster ${cluster}, from ${time(from)} to ${time(to)} UTC`]),
    lines(
      figuresOf(report).map(
        ({ label, value, detail }) => `${`${label}:`.padEnd(18)}${value}${detail && ` (${detail})`}`,
      ),
    ),
    lines(warnings.map(({ message, remedy }) => `Note: ${sentence(message)} ${remedy}`)),
    ...sectionsOf(report).flatMap((section) => (section.isAppendix ? [] : sectionAsText(section))),
    "--json and -o html list each copy and each deletion.\n",
  ]
    .filter(Boolean)
    .join("\n");
}
