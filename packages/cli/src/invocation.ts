// What surrounds every command: settings, signals, tracing, and turning a failure into a message and an exit code.
import { hostname, userInfo } from "node:os";
import { type Config, type Layer, type Loaded, loadConfig } from "@etcdward/config";
import { hasReason, OperatorError, parseDuration, toFailure, usageError } from "@etcdward/contracts";
import { type Log, startTracing, traced } from "@etcdward/runtime";
import type { Command } from "commander";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { type CommonOptions, optionOf, SETTING_FLAGS } from "./flags.ts";
import { type Format, Terminal } from "./terminal.ts";

const LONGEST_STOP_MS = 8000;

export interface Invocation<Options = object> {
  name: string;
  args: string[];
  options: Options & CommonOptions;
  loaded: Loaded;
  config: Config;
  terminal: Terminal;
  log: Log;
  /** Aborts on SIGINT or SIGTERM. */
  signal: AbortSignal;
}

export interface CommandModule<Options> {
  run(invocation: Invocation<Options>): Promise<ExitCode>;
  /** A service sets up its own logs and traces. An unconfigured command works even with a broken configuration.
   * A service and a patient command may take any time to stop, since they wait for a defragmentation. */
  kind?: "service" | "unconfigured" | "patient";
}

function flagLayer(options: CommonOptions): Layer {
  const layer: Layer = new Map();
  for (const [flag, , key] of [...SETTING_FLAGS, ["node", "name", "node"] as const]) {
    const value = options[optionOf(flag)];
    // Where --node can be repeated, it picks nodes and is no setting.
    if (typeof value === "string") layer.set(key, { value, source: `--${flag}` });
  }
  return layer;
}

export function abortOnSignals(patient: boolean): AbortSignal {
  const controller = new AbortController();
  const onSignal = () => {
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
    controller.abort(
      new OperatorError("interrupted", {
        reason: "Interrupted",
        remedy: "Run the command again. Work that a service had accepted goes on.",
      }),
    );
    if (!patient) setTimeout(() => process.exit(EXIT.interrupted), LONGEST_STOP_MS).unref();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  // A dropped SSH session must not leave a decrypted snapshot behind.
  if (!patient) process.on("SIGHUP", () => controller.signal.aborted || onSignal());
  return controller.signal;
}

/** These need nothing of the distribution's, and a host that is half rebuilt must not stand in their way. */
const RESCUE_COMMANDS = ["list", "verify", "inspect", "fetch"];

const completeFor =
  (name: string) =>
  async (written: Layer, { config, warnings }: Loaded) => {
    if (config.distribution === "none") return written;
    try {
      return (await import("./distribution.ts")).withDistribution(written, config, process.env);
    } catch (error) {
      if (!RESCUE_COMMANDS.includes(name)) throw error;
      warnings.push(`${config.distribution}'s own files are not looked at: ${toFailure(error).message}`);
      return written;
    }
  };

async function reportFailure(terminal: Terminal, error: unknown): Promise<ExitCode> {
  const failure = toFailure(error);
  terminal.problem("error", failure);
  await terminal.result({ error: failure }, () => "");
  if (hasReason(error, "InvalidUsage", "InvalidConfig")) return EXIT.usage;
  return EXIT.failed;
}

export function reportBadUsage(message: string, args: string[]): Promise<ExitCode> {
  const asked = /(?:^| )(?:--(json)|(?:-o ?|--output[ =])(json|yaml))(?: |$)/.exec(args.join(" "));
  const terminal = new Terminal((asked?.[1] ?? asked?.[2] ?? "table") as Format);
  // An unknown option may have come with a secret.
  const text = message
    .replace(/^error: /, "")
    .replace(/(unknown option '[^'=]*)=.*'/, "$1'")
    .replaceAll("\n", " ");
  return reportFailure(terminal, usageError(text, "See `etcdward --help`, or `etcdward COMMAND --help`."));
}

export async function invoke(module: CommandModule<never>, command: Command): Promise<ExitCode> {
  const options = command.optsWithGlobals<CommonOptions>();
  const terminal = new Terminal(options.output ?? (options.json ? "json" : "table"));
  const signal = abortOnSignals(module.kind === "service" || module.kind === "patient");
  let log = terminal.log(false);
  process.on("uncaughtException", (error) => {
    log.debug({ err: error }, "uncaught");
    void reportFailure(terminal, error).finally(() => process.exit(EXIT.failed));
  });
  try {
    const unconfigured = module.kind === "unconfigured";
    const loaded = await loadConfig(
      unconfigured
        ? { file: null, env: {} }
        : { file: options.config, flags: flagLayer(options), env: process.env, complete: completeFor(command.name()) },
    );
    log = terminal.log(loaded.config.log.level === "debug");
    const name = command.name();
    const args = command.processedArgs.flat().filter((arg): arg is string => typeof arg === "string");
    const invocation = { name, args, options: options as never, loaded, config: loaded.config, terminal, log, signal };
    if (module.kind === "service") return await module.run(invocation);
    for (const warning of loaded.warnings) terminal.note(`warning: ${warning}`);
    await using _ = await startTracing("etcdward-cli", loaded.config);
    return await traced(name, { parent: process.env["TRACEPARENT"] }, () => module.run(invocation));
  } catch (error) {
    log.debug({ err: error }, "the command failed");
    const code = await reportFailure(terminal, signal.aborted ? signal.reason : error);
    return signal.aborted ? EXIT.interrupted : code;
  }
}

interface Checker<T> {
  safeParse(value: unknown): { data?: T; error?: { issues: { message: string }[] } };
}

/** Checks a flag's or an argument's value against a schema of the contracts. */
export function checked<T>(what: string, value: string, schema: Checker<T>): T {
  const { data, error } = schema.safeParse(value);
  if (data !== undefined) return data;
  throw usageError(
    `${what} ${JSON.stringify(value.slice(0, 100))} ${error?.issues[0]?.message}`,
    "Correct it and run the command again.",
  );
}

export function durationFlag(flag: string, value: string | undefined): number | undefined {
  const ms = value === undefined ? undefined : parseDuration(value);
  if (value === undefined || ms) return ms;
  throw usageError(
    `${flag} ${JSON.stringify(value.slice(0, 100))} is not a duration above zero`,
    "Write it with a unit, as in 90s, 1h30m or 30d.",
  );
}

/** Who is running the command, for tombstones and pins. A container's user may have no name. */
export function actor(): string {
  try {
    return `${process.env["SUDO_USER"] ?? userInfo().username}@${hostname()}`.slice(0, 400);
  } catch {
    return `${process.getuid?.()}@${hostname()}`;
  }
}
