import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { messageOf, type ProbesOutput, usageError } from "@etcdward/contracts";
import { checkManifest, fixManifest, LARGEST_MANIFEST_BYTES } from "@etcdward/probes";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { printable } from "../output/terminal.ts";

export const kind = "unconfigured";

async function readManifest(file: string, name: string, signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream: AsyncIterable<Buffer> = addAbortSignal(signal, file === "-" ? process.stdin : createReadStream(file));
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > LARGEST_MANIFEST_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw usageError(`cannot read ${name}: ${messageOf(error)}`, "Give a manifest's path, or - for standard input.");
  }
  if (size > LARGEST_MANIFEST_BYTES) {
    throw usageError(
      `${name} is larger than the limit of ${LARGEST_MANIFEST_BYTES / 2 ** 20} MiB`,
      "Give only the documents that run etcd.",
    );
  }
  try {
    // Strict, and with the byte order mark kept, so that --fix can give every byte back.
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Buffer.concat(chunks));
  } catch {
    throw usageError(`${name} is not UTF-8 text`, "Give a YAML or JSON manifest, saved as UTF-8.");
  }
}

export async function run({ args: [file = "-"], options, terminal, signal }: Invocation<{ fix?: boolean }>) {
  const name = file === "-" ? "stdin" : file;
  const text = await readManifest(file, name, signal);
  const output: ProbesOutput = options.fix ? fixManifest(text) : checkManifest(text);
  const { findings, notes, manifest } = output;
  const report = findings.flatMap(({ line, reason, message, remedy, fixed }) => {
    const outcome = fixed === undefined ? "" : fixed ? " (fixed)" : " (not fixed)";
    return [`${name}:${line}: ${reason}${outcome}: ${message}`, ...(fixed ? [] : [`  ${remedy}`])];
  });
  if (options.fix) for (const line of report) terminal.note(line);
  for (const note of notes) terminal.note(`note: ${note}`);
  const lines = findings.length > 0 ? report : [`${name}: no findings`];
  await terminal.result(output, () => manifest ?? lines.map((line) => `${printable(line)}\n`).join(""));
  return findings.length > 0 ? EXIT.partial : EXIT.done;
}
