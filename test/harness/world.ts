// Owns the folder, ports and processes of one test, demo or benchmark. Nothing that it starts outlives it.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { findProgram, spawnTethered } from "@etcdward/runtime";

export const ROOT = resolve(import.meta.dirname, "../..");
const PORTS_PER_WORLD = 100;
const KEPT_OUTPUT = 2_000_000;

/** A missing server fails the test; it never skips it. */
export function program(name) {
  const path = findProgram(name.includes("/") ? name : join(ROOT, ".tools/bin", name));
  if (!path) throw new Error(`${name} is missing: run scripts/setup ${name}`);
  return path;
}

/** Polls until `condition` gives something truthy, and returns it. */
export async function until(what, condition, timeoutMs = 60_000) {
  let last;
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await pause(150)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      if (error.final) throw error;
      last = error;
    }
  }
  throw new Error(`timed out waiting for ${what}`, { cause: last });
}

async function bind(port) {
  const server = createServer();
  return once(server.listen(port, "127.0.0.1"), "listening").then(
    () => server,
    () => undefined,
  );
}

export class Process {
  stdout = "";
  stderr = "";

  constructor(path, args, env) {
    this.name = `${path.split("/").at(-1)} ${args.slice(0, 2).join(" ")}`;
    this.child = spawnTethered(path, args, env);
    for (const stream of ["stdout", "stderr"]) {
      this.child[stream]
        .setEncoding("utf8")
        .on("data", (text) => (this[stream] = (this[stream] + text).slice(stream === "stderr" ? -KEPT_OUTPUT : 0)));
    }
    this.exited = once(this.child, "close").then(([code, signal]) => code ?? signal);
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  signal(name) {
    if (this.running) this.child.kill(name);
  }

  /** Resolves to the exit code, or the signal's name. */
  stop(signal = "SIGTERM") {
    this.signal(signal);
    this.signal("SIGCONT");
    return this.exited;
  }

  /** Like `until`, but gives up at once if the process dies. */
  until(what, condition, timeoutMs = 60_000) {
    return until(
      `${this.name}: ${what}`,
      () => {
        if (this.running) return condition();
        throw Object.assign(new Error(`${this.name} exited before ${what}:\n${this.stderr.slice(-2000)}`), {
          final: true,
        });
      },
      timeoutMs,
    );
  }
}

export class World {
  processes = new Set();
  #cleanUps = [];
  #names = 0;
  #nextPort = 0;
  #lastPort = 0;

  constructor() {
    this.dir = mkdtempSync(join(tmpdir(), "etcdward-"));
    // Nothing is inherited: no credentials, proxy or collector of the machine's may be reached by accident.
    this.env = {
      PATH: `${join(ROOT, ".tools/bin")}:/usr/bin:/bin`,
      HOME: this.folder("home"),
      TMPDIR: this.folder("tmp"),
      NODE_COMPILE_CACHE: join(ROOT, ".tools/compile-cache"),
      AWS_EC2_METADATA_DISABLED: "true",
    };
  }

  folder(name) {
    const path = join(this.dir, `${name}-${++this.#names}`);
    mkdirSync(path);
    return path;
  }

  /**
   * A free port below the ephemeral range, so that no client takes it while its server restarts. Listening on the
   * first port of a block claims that block against other worlds.
   */
  async port() {
    for (;;) {
      if (this.#nextPort >= this.#lastPort) {
        const first = 12_000 + PORTS_PER_WORLD * Math.floor(Math.random() * 200);
        const claim = await bind(first);
        if (!claim) continue;
        this.defer(() => claim.close());
        [this.#nextPort, this.#lastPort] = [first + 1, first + PORTS_PER_WORLD];
      }
      const port = this.#nextPort++;
      const probe = await bind(port);
      if (probe) return once(probe.close(), "close").then(() => port);
    }
  }

  start(name, args, env = {}) {
    const started = new Process(program(name), args, { ...this.env, ...env });
    this.processes.add(started);
    return started;
  }

  async run(name, args, env = {}) {
    const started = this.start(name, args, env);
    const code = await started.exited;
    this.processes.delete(started);
    return { code, stdout: started.stdout, stderr: started.stderr };
  }

  /** Runs a program that must succeed, and returns its output. */
  async must(name, args, env = {}) {
    const { code, stdout, stderr } = await this.run(name, args, env);
    if (code !== 0) throw new Error(`${name} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all([...this.processes].map((each) => each.stop("SIGKILL")));
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
