import { formatSize, type Progress } from "@etcdward/contracts";
import type { Terminal } from "./terminal.ts";

const BAR_CELLS = 24;
const REDRAW_MS = 100;

function progressLine(label: string, { phase, doneBytes, totalBytes }: Progress): string {
  if (totalBytes === 0) return `${label}  ${phase}`;
  const share = Math.min(1, doneBytes / totalBytes);
  const bar = "#".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, "-");
  return `${label}  ${phase.padEnd(8)} [${bar}] ${String(Math.floor(share * 100)).padStart(3)}% of ${formatSize(totalBytes)}`;
}

/** One bar for each label. Updates are cheap, since drawing happens on a timer. */
export function progressBars(terminal: Terminal, labels: string[]) {
  const latest = new Map<string, Progress>(
    labels.map((label) => [label, { phase: "waiting", doneBytes: 0, totalBytes: 0 }]),
  );
  const width = () => Math.max(...[...latest.keys()].map(({ length }) => length));
  const draw = () =>
    terminal.overlay([...latest].map(([label, progress]) => progressLine(label.padEnd(width()), progress)));
  const timer = process.stderr.isTTY ? setInterval(draw, REDRAW_MS) : undefined;
  draw();
  return {
    update: (label: string, progress: Progress) => void latest.set(label, progress),
    [Symbol.dispose]() {
      clearInterval(timer);
      terminal.overlay([]);
    },
  };
}
