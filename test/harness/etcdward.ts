// Runs the built product, as a user does.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { releaseCommand } from "./release.ts";
import { ROOT } from "./world.ts";

/** With AGAINST_RELEASE=1 every test runs the release instead of this checkout, to show that it fails there. */
export const [ETCDWARD] =
  process.env["AGAINST_RELEASE"] === "1" ? await releaseCommand() : [join(ROOT, "bin/etcdward")];

export function merge(...layers) {
  const merged = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    merged[key] = value?.constructor === Object ? merge(merged[key], value) : value;
  }
  return merged;
}

/** The body of a successful answer. An error's body lacks every field, and would pass for "none of those". */
export async function bodyOf(request) {
  const answer = await request;
  const text = await answer.text();
  if (!answer.ok) throw new Error(`${answer.url} answered ${answer.status}: ${text}`);
  return text;
}

/** One machine's configuration and stateDir, with the CLI and the services that use them. */
export class Host {
  constructor(world, settings) {
    this.world = world;
    this.dir = world.folder(settings.node ?? "host");
    this.configFile = join(this.dir, "config.yaml");
    this.command = [ETCDWARD];
    this.configure({ stateDir: join(this.dir, "state"), ...settings });
  }

  configure(changes) {
    this.settings = merge(this.settings, changes);
    writeFileSync(this.configFile, stringify(this.settings));
    return this;
  }

  get snapshotDir() {
    return this.settings.snapshot?.dir ?? join(this.settings.stateDir, "snapshots");
  }

  files = (folder = this.snapshotDir) => (existsSync(folder) ? readdirSync(folder).sort() : []);

  /** Starts a command without waiting for it. */
  start = (args, env = {}) =>
    this.world.start(this.command[0], [...this.command.slice(1), ...args, "--config", this.configFile], env);

  text = (args, env = {}) =>
    this.world.run(this.command[0], [...this.command.slice(1), ...args, "--config", this.configFile], env);

  /** Runs a command with --json. The result is its output, with `code` and `stderr` added. */
  async run(...args) {
    const env = typeof args.at(-1) === "object" ? args.pop() : {};
    const { code, stdout, stderr } = await this.text([...args, "--json"], env);
    try {
      return { ...JSON.parse(stdout), code, stderr };
    } catch {
      throw new Error(`etcdward ${args.join(" ")} exited with ${code} and printed no JSON:\n${stdout}${stderr}`);
    }
  }

  async events(type = "") {
    const { code, stdout, stderr } = await this.text(["events", "--json"]);
    if (code !== 0) throw new Error(`etcdward events exited with ${code}:\n${stdout}${stderr}`);
    const events = stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return events.filter((event) => event.type.startsWith(`io.etcdward.${type}`));
  }

  /** Starts a service and waits until it is ready, or with `probe: "livez"` only until it answers. */
  async serve(role, { env = {}, probe = "readyz" } = {}) {
    const listen = `127.0.0.1:${await this.world.port()}`;
    const service = this.start(["serve", role], { ETCDWARD_HTTP_LISTEN: listen, ...env });
    service.url = `http://${listen}`;
    service.get = (path) => fetch(service.url + path);
    service.text = (path) => bodyOf(service.get(path));
    service.json = async (path) => JSON.parse(await service.text(path));
    service.logs = () =>
      service.stderr
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    /** The value of the first sample whose line starts like this. */
    service.metric = async (start) => {
      const line = (await service.text("/metrics")).split("\n").find((each) => each.startsWith(`etcdward_${start}`));
      return line && Number(line.split(" ").at(-1));
    };
    await service.until(`it passed /${probe}`, async () => (await service.get(`/${probe}`)).ok);
    return service;
  }
}
