// The nats-server that `serve standalone` runs for itself: on loopback, behind a password that only stateDir holds.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Config } from "@etcdward/config";
import { configError, OperatorError, type StandaloneBus } from "@etcdward/contracts";
import { layoutOf } from "@etcdward/node";
import {
  abortable,
  findProgram,
  freeLoopbackPort,
  lock,
  type Log,
  repeat,
  Scope,
  spawnTethered,
  writeDurably,
} from "@etcdward/runtime";
import { isSafeNatsVersion, OLDEST_SAFE_NATS } from "./nats-version.ts";

const PREDECESSOR_EXIT_MS = 3000;
const STOP_MS = 3000;
const CHECK_ACCESS_EVERY_MS = 1000;

async function findServer({ tools }: Config): Promise<string> {
  const name = tools.natsServer ?? "nats-server";
  const remedy = `Install nats-server ${OLDEST_SAFE_NATS} or later, or set tools.natsServer to its path, or nats.servers to a running one.`;
  const path = findProgram(name);
  if (!path) throw configError(`cannot find the program ${name}`, remedy);
  const { stdout } = await promisify(execFile)(path, ["--version"], { timeout: 10_000 }).catch(() => ({ stdout: "" }));
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version && isSafeNatsVersion(version)) return path;
  throw configError(
    `${path} ${version ? `is version ${version}, which can lose streams in a crash` : "does not say its version"}`,
    remedy,
  );
}

/** Runs the server until it exits, which is a failure, or until the signal aborts. */
async function runServer(program: string, configFile: string, onReady: () => void, signal: AbortSignal) {
  const server = spawnTethered(program, ["--config", configFile]);
  const exited = once(server, "exit");
  let lastLine = "";
  server.stdout.resume();
  createInterface(server.stderr).on("line", (line) =>
    line.includes("Server is ready") ? onReady() : (lastLine = line),
  );
  await abortable(exited, signal).catch(() => server.kill());
  using _ = setTimeout(() => server.kill("SIGKILL"), STOP_MS);
  await exited;
  if (signal.aborted) return;
  throw new OperatorError(`the private nats-server stopped: ${lastLine}`, {
    reason: "BusUnreachable",
    remedy: "If it keeps stopping, remove <stateDir>/nats. The inventory is rebuilt from storage.",
  });
}

/** Writes only when the file differs, so that a whole one is enough on a full disk. */
async function keepFile(path: string, document: object) {
  const text = `${JSON.stringify(document, null, 2)}\n`;
  if ((await readFile(path, "utf8").catch(() => undefined)) !== text) await writeDurably(path, text);
}

export async function startPrivateBus(
  config: Config,
  log: Log,
  signal: AbortSignal,
): Promise<AsyncDisposable & { access: StandaloneBus }> {
  const layout = layoutOf(config);
  const program = await findServer(config);
  await using cleanUp = new AsyncDisposableStack();
  const taken = () =>
    new OperatorError(`another standalone is running on ${config.stateDir}`, {
      reason: "AlreadyRunning",
      remedy: "Stop it, or give this one its own stateDir.",
    });
  using patience = new Scope(signal, PREDECESSOR_EXIT_MS, taken);
  cleanUp.use(await lock(layout.locks.standalone, patience.signal));
  await rm(layout.standalone, { force: true });

  const server = `127.0.0.1:${await freeLoopbackPort()}`;
  const access: StandaloneBus = {
    version: 1,
    cluster: config.cluster,
    server,
    user: "etcdward",
    password: randomBytes(24).toString("hex"),
  };
  const folder = join(config.stateDir, "nats");
  const configFile = join(folder, "server.conf");
  const settings = {
    listen: server,
    authorization: { user: access.user, password: access.password },
    jetstream: { store_dir: folder, sync_interval: "always" },
  };

  // Not tied to `signal`: the services say goodbye over the bus after it has aborted.
  const stop = new AbortController();
  const ready = Promise.withResolvers<void>();
  const running = repeat(stop.signal, { what: "the private bus", log, everyMs: 1000 }, async () => {
    try {
      await keepFile(configFile, settings);
      await runServer(program, configFile, ready.resolve, stop.signal);
    } catch (error) {
      ready.reject(error);
      throw error;
    }
  });
  let advertising = Promise.resolve();
  cleanUp.defer(async () => {
    stop.abort();
    await Promise.all([running, advertising.then(() => rm(layout.standalone, { force: true }))]);
  });
  await abortable(ready.promise, signal);
  const advertise = () => keepFile(layout.standalone, access);
  await advertise();
  // The CLI has no other way to this bus, so a file that is damaged or removed is written again.
  const rounds = { what: `writing ${layout.standalone}`, log, everyMs: CHECK_ACCESS_EVERY_MS };
  advertising = repeat(stop.signal, rounds, advertise);
  return Object.assign(cleanUp.move(), { access });
}
