import type { Failure } from "@etcdward/contracts";
import type { Log } from "@etcdward/runtime";
import { jsonPieces } from "./json.ts";

export type Format = "table" | "json" | "yaml";

/** Names come from buckets and the bus. Escaped, none can move the cursor or forge a line. */
export const printable = (text: string) =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);

type Cell = string | number | null | undefined;

export function table(headings: string[], rows: Cell[][]): string {
  const lines = [headings, ...rows].map((row) => row.map((cell) => printable(String(cell ?? "-"))));
  const widths = headings.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  return lines
    .map(
      (line) =>
        `${line
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}

/** Results go to stdout; everything else goes to stderr. */
export class Terminal {
  readonly format: Format;
  #overlayLines = 0;

  constructor(format: Format) {
    this.format = format;
  }

  async result(value: object, forPeople: () => string) {
    this.overlay([]);
    if (this.format === "table") process.stdout.write(forPeople());
    else if (this.format === "json") for (const piece of jsonPieces(value)) process.stdout.write(piece);
    else process.stdout.write((await import("./yaml.ts")).toYaml(value));
  }

  note(text: string) {
    this.overlay([]);
    process.stderr.write(`${printable(text)}\n`);
  }

  problem(label: string, { message, remedy }: Partial<Failure>) {
    this.note(`${label}: ${message}`);
    if (remedy) this.note(`  ${remedy}`);
  }

  /** Lines that the next output replaces. Only a terminal shows them. */
  overlay(lines: string[]) {
    const { stderr } = process;
    if (!stderr.isTTY || process.env["TERM"] === "dumb" || lines.length + this.#overlayLines === 0) return;
    const erase = this.#overlayLines > 0 ? `\u001b[${this.#overlayLines}F\u001b[J` : "";
    stderr.write(erase + lines.map((line) => `${printable(line).slice(0, (stderr.columns || 80) - 1)}\n`).join(""));
    this.#overlayLines = lines.length;
  }

  /** A command reports its own outcome once, so most of what operations log is shown only at the debug level. */
  log(verbose: boolean): Log {
    const write = (fields: object, message: string) => {
      if ("tell" in fields) this.note(`warning: ${message}`);
      if (!verbose) return;
      const { err, ...rest } = fields as { err?: unknown };
      this.note(`debug: ${message} ${JSON.stringify(rest)}`);
      if (err instanceof Error) process.stderr.write(`${err.stack}\n`);
    };
    return { debug: write, info: write, warn: write, error: write };
  }
}
