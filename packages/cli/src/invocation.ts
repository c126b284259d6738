// What surrounds every command: settings, signals, tracing, and turning a failure into a message and an exit code.
import { type Config, type Layer, type Loaded, loadConfig } from "@etcdward/config";
import { hasReason, toFailure, usageError } from "@etcdward/contracts";
import { type Log, startTracing, traced } from "@etcdward/runtime";
import type { Command } from "commander";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { type CommonOptions, optionOf, SETTING_FLAGS } from "./flags.ts";
import { abortOnSignals } from "./interruption.ts";
import { type Format, Terminal } from "./output/terminal.ts";
import { hintFor } from "./stock-flags.ts";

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

/** These need nothing of the distribution's, and a host that is half rebuilt must not stand in their way. */
const RESCUE_COMMANDS = ["list", "verify", "inspect", "fetch", "timeline", "get", "diff", "changes"];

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
  return reportFailure(
    terminal,
    usageError(text, hintFor(text) ?? "See `etcdward --help`, or `etcdward COMMAND --help`."),
  );
}

export async function invoke(module: CommandModule<never>, command: Command): Promise<ExitCode> {
  const options = command.optsWithGlobals<CommonOptions>();
  const format = options.output ?? (options.json ? "json" : "table");
  // A page is one more way to print for people.
  const terminal = new Terminal(format === "html" ? "table" : format);
  const signal = abortOnSignals(module.kind === "service" || module.kind === "patient");
  let log = terminal.log(false);
  process.on("uncaughtException", (error) => {
    log.debug({ err: error }, "uncaught");
    void reportFailure(terminal, error).finally(() => process.exit(EXIT.failed));
  });
  try {
    if (format === "html" && command.name() !== "report")
      throw usageError("-o html is only for `report`", "Use -o table, json or yaml.");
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
