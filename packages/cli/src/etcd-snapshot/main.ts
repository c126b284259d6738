import { appendFileSync } from "node:fs";
import { messageOf, SeriesName, toFailure } from "@etcdward/contracts";
import { stampOf, tokenHashOf } from "@etcdward/distribution";
import { type Log, startTracing, traced } from "@etcdward/runtime";
import { EXIT, type ExitCode } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import { abortOnSignals } from "../interruption.ts";
import { openLocalNode } from "../route.ts";
import { Terminal } from "../output/terminal.ts";
import { ls, prune, remove, save } from "./actions.ts";
import { type Arguments, HELP, readArguments } from "./arguments.ts";
import { Logrus } from "./logrus.ts";
import { settingsFor } from "./settings.ts";

async function carryOut(args: Arguments, terminal: Terminal, logrus: Logrus, signal: AbortSignal) {
  const { action, dryRun } = args;
  const {
    loaded,
    installation: { program, settings },
    store,
  } = await settingsFor(args, process.env, signal);
  // The server's own log file, which config.yaml may name, is not this command's to write to unasked.
  const file = args.theirs.has("log") ? settings.text("log") : undefined;
  try {
    if (file) appendFileSync(file, "", { mode: 0o600 });
  } catch (error) {
    throw settings.refuse("log", `cannot be written: ${messageOf(error)}`, "Name a file in a folder that exists.");
  }
  Object.assign(logrus, { file, alsoToStderr: settings.isOn("alsologtostderr"), verbose: settings.isOn("debug") });
  const write = (fields: object, message: string) => logrus.say("tell" in fields ? "warning" : "debug", message);
  const log: Log = { debug: write, info: write, warn: write, error: write };
  for (const warning of loaded.warnings) logrus.say("warning", warning);
  if (store.kind === "on" && store.warning) logrus.say("warning", store.warning);
  if (store.kind === "no-secret")
    logrus.say("warning", `S3 is left out, because the Secret kube-system/${store.secret} does not exist.`);

  const { config } = loaded;
  const invocation = { name: action, args: args.names, options: {}, loaded, config, terminal, log, signal };
  const series = checked("--name", settings.text("name") ?? "on-demand", SeriesName);
  const token = settings.text("etcd-token");
  await using _ = await startTracing("etcdward-cli", config);
  await using context = await openLocalNode(invocation, stampOf(config, log, token && tokenHashOf(token)));
  await traced(`etcd-snapshot ${action}`, { parent: process.env["TRACEPARENT"] }, () =>
    ({ save, ls, delete: remove, prune })[action]({ invocation, context, logrus, program, series, dryRun }),
  );
  if (store.kind === "unreadable") throw store.error;
}

/** k3s knows only two exit codes, and its scripts test for those. */
export async function runEtcdSnapshot(argv: readonly string[]): Promise<ExitCode> {
  const signal = abortOnSignals(false);
  const logrus = new Logrus();
  let terminal = new Terminal("table");
  try {
    const args = readArguments(argv);
    if (args === "help") process.stdout.write(HELP);
    else await carryOut(args, (terminal = new Terminal(args.format)), logrus, signal);
    return EXIT.done;
  } catch (error) {
    const failure = toFailure(signal.aborted ? signal.reason : error);
    logrus.say("fatal", `Error: ${failure.message}. ${failure.remedy}`);
    await terminal.result({ error: failure }, () => "");
    return signal.aborted ? EXIT.interrupted : EXIT.failed;
  }
}
