import { addAbortListener, once } from "node:events";
import type { Config } from "@etcdward/config";
import { OperatorError } from "@etcdward/contracts";
import { isVersionAtLeast } from "@etcdward/policy";
import { findProgram, spawnTethered } from "@etcdward/runtime";

const KEPT_OUTPUT = 4000;

/** Starts etcd or etcdutl. It dies with this process, and no ETCD_* variable meant for the real member reaches it. */
export function startProgram(path: string, args: string[], signal: AbortSignal, cwd?: string) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^ETCD(CTL|UTL)?_(?!UNSUPPORTED_ARCH)/.test(name)),
  );
  const child = spawnTethered(path, args, env, cwd);
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk: Buffer) => (output = (output + chunk.toString()).slice(-KEPT_OUTPUT)));
  const listener = addAbortListener(signal, () => child.kill("SIGKILL"));
  const exited = once(child, "close")
    .then(([code]) => code as number | null)
    .finally(() => listener[Symbol.dispose]());
  return {
    exited,
    output: () => output,
    /** Its own word on why it failed, without Go's stack. */
    complaint: () =>
      (
        output.split("\n").findLast((line) => /^Error|panic:|"level":"(fatal|panic)"/.test(line)) ??
        output.trim().split("\n").at(-1) ??
        ""
      )
        .replace(/,"stacktrace".*/, "")
        .slice(0, 400),
  };
}

export interface Tool {
  path: string;
  version: string;
}

export async function findTool({ tools }: Config, name: "etcd" | "etcdutl", signal: AbortSignal): Promise<Tool> {
  const remedy = `Install ${name} from a release of the etcd that you run, or set tools.${name} to its path.`;
  const path = findProgram(tools[name] ?? name);
  if (!path)
    throw new OperatorError(`cannot find the program ${tools[name] ?? name}`, { reason: "ToolMissing", remedy });
  const program = startProgram(path, [name === "etcd" ? "--version" : "version"], signal);
  await program.exited;
  const version = /\d+\.\d+\.\d+/.exec(program.output())?.[0];
  if (!version)
    throw new OperatorError(`${path} does not say its version: ${program.complaint()}`, {
      reason: "ToolMissing",
      remedy,
    });
  return { path, version };
}

export function requireVersion({ path, version }: Tool, oldest: string, why: string, otherwise = "") {
  if (isVersionAtLeast(version, oldest)) return;
  throw new OperatorError(`${path} is version ${version}, and ${why} needs ${oldest} or later`, {
    reason: "ToolTooOld",
    remedy: `Install a newer one${otherwise}.`,
  });
}
