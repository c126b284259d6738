import { appendFileSync } from "node:fs";
import { printable } from "../output/terminal.ts";

type Level = "debug" | "info" | "warning" | "fatal";

/** Lines as k3s's logger writes them, since scripts search them for a snapshot's name. */
export class Logrus {
  file: string | undefined;
  alsoToStderr = false;
  verbose = false;

  say(level: Level, message: string) {
    if (level === "debug" && !this.verbose) return;
    const plain = `time="${new Date().toISOString().replace(/\.\d+Z$/, "Z")}" level=${level} msg=${JSON.stringify(printable(message))}\n`;
    const seconds = String(Math.floor(process.uptime())).padStart(4, "0");
    if (this.file) appendFileSync(this.file, plain, { mode: 0o600 });
    if (!this.file || this.alsoToStderr || level === "fatal")
      process.stderr.write(
        process.stderr.isTTY ? `${level.slice(0, 4).toUpperCase()}[${seconds}] ${printable(message)}\n` : plain,
      );
  }
}
