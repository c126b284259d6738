// Puts one etcdward through every command, metric and route, and notes what it offers in each situation.
// The frozen files name these situations: add to them, and never rename one or change what it means.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  Host,
  k3sStoreSettings,
  layOutK3s,
  merge,
  QUIET,
  startEtcd,
  startMinio,
  startSystem,
  until,
  uploadAsK3s,
} from "../harness/index.ts";
import { jsonFacts, metricFacts } from "./facts.ts";

export const KINDS = ["exit-codes", "output", "metrics", "routes"];

const EVERY_SERVICE = ["/livez", "/readyz", "/readyz?verbose", "/metrics"];
const ROUTES = {
  agent: [...EVERY_SERVICE, "/member/livez", "/member/readyz"],
  reconciler: EVERY_SERVICE,
  health: [
    ...EVERY_SERVICE,
    "/",
    "/cluster/readyz",
    "/nodes/cp-1/readyz",
    "/nodes/cp-9/readyz",
    "/api/v1/status",
    "/api/v1/snapshots",
  ],
};
ROUTES.standalone = [...new Set(Object.values(ROUTES).flat())];

class Notes {
  found = Object.fromEntries(KINDS.map((kind) => [kind, {}]));

  #note(kind, situation, facts) {
    if (this.found[kind][situation]) throw new Error(`two situations are named "${situation}"`);
    this.found[kind][situation] = facts;
  }

  exit(situation, code) {
    this.#note("exit-codes", situation, [`exits ${code}`]);
  }

  output(situation, ...documents) {
    this.#note("output", situation, jsonFacts(...documents));
  }

  /** Runs a command with --json, and returns what it printed. */
  command = async (situation, host, ...args) => this.result(situation, await host.run(...args));

  result(situation, result) {
    const { code, stderr: _, ...printed } = result;
    this.exit(situation, code);
    this.output(situation, printed);
    return printed;
  }

  async metrics(role, service) {
    this.#note("metrics", role, metricFacts(await service.text("/metrics")));
  }

  async routes(role, service, when = "") {
    const facts = [];
    for (const [method, path] of [
      ...ROUTES[role].map((each) => ["GET", each]),
      ["HEAD", "/livez"],
      ["POST", "/livez"],
    ]) {
      const answer = await fetch(service.url + path, { method });
      const [type, body] = [answer.headers.get("content-type")?.toLowerCase(), await answer.text()];
      facts.push(`${method} ${path} answers ${answer.status} as ${type}`);
      if (type?.includes("json")) this.output(`GET ${path} of ${role}${when}`, JSON.parse(body));
    }
    this.#note("routes", role + when, facts);
  }
}

async function withoutServers(notes, { world, alone }) {
  const host = alone();
  await notes.command("version", host, "version");
  await notes.command("config", alone({ snapshot: { schedule: "@hourly" } }), "config");
  await notes.command("config with an unknown key", alone({ mistyped: 1 }), "config");
  await notes.command("save with a bad series", host, "save", "--series", "a/b");
  await notes.command("events without a bus", host, "events");
  await notes.command("list of nothing", host, "list");
  await notes.command("list --latest of nothing", host, "list", "--latest");
  for (const args of [["--help"], ["--version"], ["mistyped"], ["list", "--mistyped"], ["delete"]])
    notes.exit(args.join(" "), (await host.text(args)).code);

  const manifest = join(world.dir, "etcd.json");
  await notes.command("probes of a missing file", host, "probes", manifest);
  const livenessProbe = { exec: { command: ["sh", "-ec", "etcdctl get /registry --prefix --keys-only"] } };
  const containers = [{ name: "etcd", image: "etcd:v3.5.16", command: ["etcd"], livenessProbe }];
  writeFileSync(manifest, JSON.stringify({ kind: "Pod", metadata: { name: "etcd" }, spec: { containers } }));
  await notes.command("probes with findings", host, "probes", manifest);
  writeFileSync(manifest, (await notes.command("probes --fix", host, "probes", manifest, "--fix")).manifest);
  await notes.command("probes without findings", host, "probes", manifest);
}

/** Every command that works both over the bus and direct. */
async function changing(notes, { system, bucket }, route) {
  const [host, flags] = route === "direct" ? [system.nodes[0], ["--direct"]] : [system.operator, []];
  const run = (situation, ...args) => notes.command(`${situation}, ${route}`, host, ...args, ...flags);
  const series = route === "direct" ? "direct" : "bus";
  const listed = (name) =>
    until(`both copies of ${name} to be listed`, async () =>
      (await system.inventory()).snapshots.some((each) => each.name === name && each.copies.length === 2),
    );
  const save = async (situation, id) => {
    const { results } = await run(situation, "save", "--series", series, "--request-id", `${series}-${id}`);
    await listed(results[0].snapshot);
    return results[0].snapshot;
  };

  await run("save --dry-run", "save", "--dry-run");
  await save("save", 1);
  await save("save with a repeated id", 1);
  const [second, third] = [await save("save again", 2), await save("save a third time", 3)];
  await run("list", "list");
  await run("ls --latest", "ls", "--latest");
  await run("pin --dry-run", "pin", second, "--dry-run");
  await run("pin", "pin", second);
  await run("pin of an unknown name", "pin", "unknown-cp-1-1700000000.zst");
  await run("delete of a pinned snapshot", "delete", second);
  await run("prune --dry-run", "prune", "--series", series, "--dry-run");
  await run("prune", "prune", "--series", series);
  await run("unpin", "unpin", second);
  await run("delete --dry-run", "delete", second, "--dry-run");
  await run("delete", "delete", second);
  await run("delete of an unknown name", "delete", "unknown-cp-1-1700000000.zst");
  await run("reconcile --dry-run", "reconcile", "--dry-run");

  const theirs = `theirs-${series}`;
  await run("adopt of nothing", "adopt", "--series", theirs);
  let name;
  for (let tries = 1; ; tries++) {
    name = await uploadAsK3s(bucket, { series: theirs, node: "cp-1", seconds: 1_700_000_000 + tries });
    const result = await host.run("reconcile", ...flags);
    if (route === "direct" || result.added?.length > 0 || tries === 3) {
      notes.result(`reconcile of a new object, ${route}`, result);
      break;
    }
    // One of the reconciler's own passes found it first, which left this one nothing to report.
    await host.run("delete", name);
  }
  await run("adopt --dry-run", "adopt", "--series", theirs, "--dry-run");
  await run("adopt", "adopt", "--series", theirs);
  await run("list with another tool's snapshot", "list");
  await run("delete of an adopted snapshot", "delete", name);

  await run("defrag below the thresholds", "defrag");
  await run("defrag --dry-run", "defrag", "--force", "--dry-run");
  await run("defrag --force", "defrag", "--force");
  await until("a healthy verdict", async () => (await system.health.json("/api/v1/status")).healthy);
  await run("status", "status");
  await run("doctor", "doctor");
  return third;
}

async function opening(notes, { world, system, bucket, alone }, name) {
  const [host] = system.nodes;
  const [file, dataDir] = ["plain.db", "restored"].map((each) => join(world.dir, each));
  await notes.command("list of a URL", alone({ s3: bucket.settings }), "list", `s3://${bucket.name}`);
  await notes.command("verify", host, "verify", name);
  await notes.command("verify --drill", host, "verify", name, "--drill");
  await notes.command("verify of an unknown name", host, "verify", "unknown-cp-1-1700000000.zst");
  await notes.command("inspect", host, "inspect", name);
  await notes.command("fetch", host, "fetch", name, file);
  await notes.command("fetch onto a file", host, "fetch", name, file);
  await notes.command("restore --dry-run", host, "restore", name, "--data-dir", dataDir, "--dry-run");
  await notes.command("restore", host, "restore", name, "--data-dir", dataDir);
  await notes.command("restore into a full folder", host, "restore", name, "--data-dir", dataDir);
  writeFileSync(file, "not a snapshot");
  await notes.command("verify of a damaged file", host, "verify", file);
  await notes.command("inspect of a damaged file", host, "inspect", file);
}

async function onK3s(notes, { world, store, alone }) {
  const k3s = layOutK3s(world, k3sStoreSettings(await store.newBucket()));
  const host = alone({ distribution: "k3s", host: { configFile: k3s.configFile } });
  const saved = await notes.command("save on k3s", host, "save");
  await notes.command("list on k3s", host, "list");
  await notes.command("restore on k3s", host, "restore", saved.results[0].snapshot, "--distribution", "k3s");
  await notes.command("config --from k3s", host, "config", "--from", "k3s", k3s.env);

  const plain = alone();
  const run = async (...args) => {
    const { code, stdout } = await plain.text(["etcd-snapshot", "-c", k3s.configFile, ...args]);
    notes.exit(`etcd-snapshot ${args.join(" ")}`, code);
    return stdout;
  };
  await run("save");
  notes.output("etcd-snapshot ls -o json", JSON.parse(await run("ls", "-o", "json")));
  for (const args of [["ls"], ["prune"], ["delete", "unknown"], ["delete"], ["--mistyped"]]) await run(...args);
}

async function failing(notes, { world, store, alone }) {
  const noBucket = alone({ s3: store.bucketNamed("mistyped").settings });
  for (const situation of ["save", "save again", "list", "prune", "reconcile", "doctor"])
    await notes.command(`${situation} without the bucket`, noBucket, situation.split(" ")[0]);
  const noEtcd = alone({ etcd: { endpoint: `127.0.0.1:${await world.port()}` } });
  for (const verb of ["save", "status", "defrag", "doctor"]) await notes.command(`${verb} without etcd`, noEtcd, verb);
}

async function serving(notes, { system, alone }) {
  const { operator, reconciler, health, agents, nats } = system;
  const services = Object.entries({ agent: agents[0], reconciler, health });
  await notes.command("save on an unknown node too", operator, "save", "--node", "cp-1", "--node", "cp-9");
  await notes.command("reconcile", operator, "reconcile");
  await until("the drill to be listed", async () => (await system.inventory()).snapshots.some((each) => each.provenAt));
  await notes.command("list with a proven snapshot", operator, "list");
  for (const [role, service] of services) {
    await notes.metrics(role, service);
    await notes.routes(role, service);
  }

  notes.exit("events", (await operator.text(["events", "--json"])).code);
  for (const type of ["saved", "uploaded", "deleted", "verified"])
    notes.output(`events of type snapshot.${type}`, ...(await operator.events(`snapshot.${type}`)));
  notes.output("events of type maintenance.finished", ...(await operator.events("maintenance.finished")));
  const follower = operator.start(["events", "--follow"]);
  await follower.until("it printed", () => follower.stdout);
  notes.exit("events --follow, interrupted", await follower.stop("SIGINT"));

  await notes.command("forget of a running agent", operator, "forget", "cp-1");
  notes.exit("serve agent, stopped", await agents[0].stop());
  await until("the agent to count as silent", async () =>
    (await system.inventory()).snapshots.some(({ copies }) => copies.some(({ state }) => state === "unreachable")),
  );
  await notes.command("save on a silent node", operator, "save", "--timeout", "1s");
  await notes.command("forget --dry-run", operator, "forget", "cp-1", "--dry-run");

  // The record is of the few seconds in which the last verdict, with the stopped agent in it, outlasts the bus.
  await until("the verdict to go stale", async () => (await health.json("/api/v1/status")).quorum === null);
  await nats.stop();
  for (const [role, service] of Object.entries({ health, reconciler })) {
    await until(`the ${role} to miss the bus`, async () => !(await service.get("/readyz")).ok);
    await notes.routes(role, service, " without the bus");
  }
  for (const verb of ["list", "status", "events"]) await notes.command(`${verb} without the bus`, operator, verb);
  for (const [role, service] of services.slice(1)) notes.exit(`serve ${role}, stopped`, await service.stop());
  await nats.start();
  await notes.command("forget", operator, "forget", "cp-1");

  const host = alone();
  const standalone = await host.serve("standalone");
  await until("a healthy verdict", async () => (await standalone.json("/api/v1/status")).healthy);
  await until("the first pass", async () => !(await standalone.json("/api/v1/snapshots")).warnings);
  await notes.routes("standalone", standalone);
  await notes.command("serve standalone twice", host, "serve", "standalone");
  notes.exit("serve standalone, stopped", await standalone.stop("SIGINT"));
}

/** Returns, for each of KINDS, the facts of each situation. */
export async function tour(world, command) {
  const [members, store] = await Promise.all([startEtcd(world), startMinio(world)]);
  const bucket = await store.newBucket();
  const etcd = { endpoint: members[0].endpoint, dataDir: members[0].dataDir };
  const settings = {
    etcd,
    s3: bucket.settings,
    retention: { keep: 1 },
    reconcile: { grace: "0s" },
    health: { interval: "500ms", staleAfter: "5s" },
    maintenance: { pause: "0s" },
  };
  const system = await startSystem(world, { etcd: members, settings, command });
  /** A machine with no bus. */
  const alone = (own = {}) => Object.assign(new Host(world, merge(QUIET, { node: "cp-1", etcd }, own)), { command });
  const [notes, stage] = [new Notes(), { world, store, bucket, system, alone }];

  await withoutServers(notes, stage);
  await changing(notes, stage, "direct");
  await opening(notes, stage, await changing(notes, stage, "over the bus"));
  await onK3s(notes, stage);
  await failing(notes, stage);
  await serving(notes, stage);
  return notes.found;
}
