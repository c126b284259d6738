// A rollout from the release to this checkout, one service at a time, with both CLIs at work after every step.
import { expect, test } from "vitest";
import {
  ETCDWARD,
  firstPass,
  isInBucket,
  releaseCommand,
  restoreWithStockTools,
  s3Error,
  startEtcd,
  startMinio,
  startS3Proxy,
  startSystem,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio });
const COMMANDS = { old: await releaseCommand(), new: [ETCDWARD] };
const EVENT_STREAM = "ETCDWARD_EVENTS_test";
const NODES = ["cp-1", "cp-2"];

const namesOf = (snapshots) => snapshots.map(({ name }) => name).sort();

/** The system, and beside it what must be true of it: `snapshots` has each one ever taken, and what became of it. */
class Rollout {
  snapshots = [];
  /** The nodes whose snapshots of the series `waiting` the store turns away. */
  blocked = new Set(NODES);
  /** A name for each snapshot object that reached the store. */
  uploads = [];
  #rounds = 0;
  #upgraded = new Set();

  async start(world) {
    const [members, bucket, proxy] = await Promise.all([
      startEtcd(world, { size: NODES.length }),
      servers.store.newBucket(),
      startS3Proxy(world, servers.store),
    ]);
    proxy.fault = async (call) => {
      const name = call.path.split("/").at(-1);
      if (call.method !== "PUT" || call.isSidecar) return undefined;
      if ([...this.blocked].some((node) => name.startsWith(`waiting-${node}-`))) return s3Error(503, "SlowDown");
      const answer = await call.forward();
      this.uploads.push(name);
      return answer;
    };
    const settings = {
      etcd: { endpoint: members[0].endpoint },
      s3: { ...bucket.settings, endpoint: proxy.endpoint, folder: "prod" },
      upload: { retryInterval: "2s" },
      retention: { keep: 1 },
      reconcile: { interval: "2s", grace: "0s" },
    };
    const system = await startSystem(world, { etcd: members, settings, command: COMMANDS.old });
    Object.assign(this, { world, bucket, system, bus: (await system.nats.connect()).manager });
    return this;
  }

  /** That version's CLI: over the bus, or with `node` direct on that agent's stateDir. */
  cli(version, node = undefined) {
    const { hostWith, nodes, operator } = this.system;
    const host = hostWith((node ? nodes[NODES.indexOf(node)] : operator).settings);
    host.command = COMMANDS[version];
    const run = (...args) => host.run(...args, ...(node ? ["--direct"] : []));
    const must = async (...args) => {
      const output = await run(...args);
      expect(output.code, `${version} CLI, ${node ?? "bus"}: ${args.join(" ")}: ${JSON.stringify(output)}`).toBe(0);
      return output;
    };
    return { run, must, events: () => host.events(), nodes: node ? [node] : NODES };
  }

  kept = (more = (_snapshot) => true) => this.snapshots.filter((each) => !each.deleted && more(each));
  isStored = ({ series, node }) => series !== "waiting" || !this.blocked.has(node);

  async save(cli, series, id) {
    const { code, results } = await cli.run("save", "--series", series, "--request-id", id);
    const [wantCode, outcome] = series === "waiting" ? [3, "local-only"] : [0, "stored"];
    expect({ code, results }).toMatchObject({ code: wantCode, results: cli.nodes.map((node) => ({ node, outcome })) });
    const taken = results.map(({ node, snapshot }) => ({ name: snapshot, node, series, id }));
    this.snapshots.push(...taken);
    await this.expectListed();
    return taken;
  }

  async repeat(cli, [{ series, id }]) {
    const { results } = await cli.must("save", "--series", series, "--request-id", id);
    const first = this.snapshots.filter((each) => each.id === id && cli.nodes.includes(each.node));
    expect(results.map(({ snapshot }) => snapshot).sort(), `the repeat of ${id}`).toEqual(namesOf(first));
  }

  async change(cli, verb, snapshots) {
    await cli.must(verb, ...namesOf(snapshots));
    for (const each of snapshots)
      Object.assign(each, verb === "delete" ? { deleted: true } : { pinned: verb === "pin" });
  }

  /** The release keeps no record of an unpin, so a new service that is just spreading the pin may bring it back. */
  async unpinThroughRelease(cli, snapshots) {
    const isPinned = ({ name, pinned }) => pinned && namesOf(snapshots).includes(name);
    for (let tries = 0; tries < 3; tries++) {
      await this.change(cli, "unpin", snapshots);
      // It waits for the pass under way, and then reads every place.
      await this.cli("new").must("reconcile");
      if (!(await this.system.inventory()).snapshots.some(isPinned)) return;
    }
  }

  async expectStorage() {
    expect(await this.bucket.snapshots("prod/"), "the bucket").toEqual(namesOf(this.kept(this.isStored)));
    for (const [index, node] of NODES.entries())
      expect(this.system.nodes[index].files(), node).toEqual(namesOf(this.kept((each) => each.node === node)));
  }

  /** `list` sees the bucket and the disks of `nodes`. */
  async expectListed(list = this.system.inventory, nodes = NODES) {
    const byName = (rows) => Object.fromEntries(rows.map(({ name, ...row }) => [name, row]));
    const want = this.kept().flatMap((each) => {
      const [stored, local] = [this.isStored(each), nodes.includes(each.node)];
      const { name, pinned = false, proven = false } = each;
      return stored || local ? { name, pinned, proven, stored, available: Number(stored) + Number(local) } : [];
    });
    const found = async () =>
      (await list()).snapshots.map((each) => ({
        name: each.name,
        pinned: each.pinned,
        proven: each.provenAt !== null,
        stored: isInBucket(each),
        available: each.copies.filter(({ state }) => state === "available").length,
      }));
    await expect.poll(async () => byName(await found())).toEqual(byName(want));
  }

  /** What the release leaves for its successor. */
  async leaveHistory() {
    const cli = this.cli("old");
    const [pinned, deleted] = [await this.save(cli, "before", "first"), await this.save(cli, "before", "second")];
    const [proven] = await this.save(cli, "before", "third");
    await this.change(cli, "pin", pinned);
    await this.change(cli, "delete", deleted);
    await this.cli("old", proven.node).must("verify", proven.name, "--drill");
    proven.proven = true;
    await this.save(cli, "waiting", "fourth");
    await this.expectStorage();
    this.first = pinned;
  }

  /** One CLI takes a series through its whole life, and the other must see and respect each step. */
  async round(version, node = undefined) {
    const [cli, other] = [this.cli(version, node), this.cli(version === "old" ? "new" : "old", node)];
    const series = `round${++this.#rounds}`;
    const [older, newer] = [await this.save(cli, series, `${series}-a`), await this.save(cli, series, `${series}-b`)];
    await this.repeat(other, older);
    await this.repeat(cli, this.first);

    await this.change(cli, "pin", older);
    await other.must("prune", "--series", series);
    await this.expectStorage();
    for (const each of [cli, other]) await this.expectListed(() => each.must("list"), each.nodes);

    const isRelease = node ? version === "old" : !this.#upgraded.has("reconciler");
    if (isRelease && this.#upgraded.size > 0) await this.unpinThroughRelease(cli, older);
    else await this.change(cli, "unpin", older);
    await this.expectListed();
    await cli.must("prune", "--series", series);
    for (const each of older) each.deleted = true;
    await this.change(cli, "delete", newer.slice(0, 1));
    await this.expectStorage();
    await this.expectListed();

    // An upload that waits may count as a problem, which is exit code 3.
    const code = expect.toBeOneOf(this.blocked.size > 0 ? [0, 3] : [0]);
    const members = NODES.map((name) => ({ node: name, ready: true }));
    await expect.poll(() => cli.run("status")).toMatchObject({ code, quorum: true, writable: true, members });
  }

  /** Both CLIs read every event on the bus, the events tell each snapshot's story once, and the reconciler took them all. */
  async expectEvents() {
    const story = (events, type) => {
      const ofType = events.filter((event) => event.type === `io.etcdward.snapshot.${type}`);
      // Delivery is at least once, and a repeat has the same id.
      return [...Map.groupBy(ofType, ({ id }) => id).values()].map(([{ data }]) => data.snapshot).sort();
    };
    const stored = this.snapshots.filter(this.isStored);
    for (const cli of [this.cli("old"), this.cli("new")]) {
      const read = async () => {
        const { state } = await this.bus.streams.info(EVENT_STREAM);
        const events = await cli.events();
        const types = ["saved", "uploaded", "deleted", "missing", "failed"];
        return {
          unread: Math.max(0, state.messages - events.length),
          ...Object.fromEntries(types.map((type) => [type, story(events, type)])),
        };
      };
      await expect.poll(read).toEqual({
        unread: 0,
        saved: namesOf(this.snapshots),
        uploaded: namesOf(stored),
        // One for each of its two copies.
        deleted: namesOf(this.snapshots.flatMap((each) => (each.deleted ? [each, each] : []))),
        missing: [],
        failed: [],
      });
    }
    expect(this.uploads.toSorted(), "the uploads").toEqual(namesOf(stored));
    await expect
      .poll(() => this.bus.consumers.info(EVENT_STREAM, "etcdward-reconciler"))
      .toMatchObject({ num_pending: 0, num_ack_pending: 0 });
    const counted = (result) => this.system.reconciler.metric(`reconciler_events_total{result="${result}"}`);
    expect(await counted("applied")).toBeGreaterThan(0);
    expect((await counted("set-aside")) ?? 0).toBe(0);
  }

  /** cp-1's agent is always upgraded before cp-2's, so each CLI meets the other version's stateDir for longest. */
  async useBothVersions() {
    await this.round("old");
    await this.round("new");
    await this.round("old", "cp-1");
    await this.round("new", "cp-2");
    await this.expectEvents();
  }

  async upgrade(part) {
    const { system } = this;
    const index = NODES.indexOf(part);
    const [host, role, holder, key] =
      index >= 0 ? [system.nodes[index], "agent", system.agents, index] : [system.control, part, system, part];
    expect(await holder[key].stop()).toBe(0);
    host.command = COMMANDS.new;
    this.#upgraded.add(part);
    // Only now, so that it is the new agent that finds the file and uploads it.
    this.blocked.delete(part);
    holder[key] = await host.serve(role);
    await firstPass(system.health);
    await this.expectListed();
    await this.expectStorage();
  }
}

test.each([
  { order: "agents first", parts: ["cp-1", "cp-2", "reconciler", "health"] },
  { order: "the reconciler first", parts: ["reconciler", "health", "cp-1", "cp-2"] },
])(
  "old and new work side by side, and lose nothing, in a rollout with $order",
  { timeout: 900_000 },
  async ({ parts }) => {
    const rollout = await new Rollout().start(testWorld());
    await rollout.leaveHistory();
    // Until the first upgrade the orders are alike, so one of them covers that.
    if (parts[0] === "cp-1") await rollout.useBothVersions();
    else await rollout.expectEvents();
    for (const part of parts) {
      await rollout.upgrade(part);
      await rollout.useBothVersions();
    }

    const cli = rollout.cli("new");
    expect(await cli.run("delete", ...namesOf(rollout.first))).toMatchObject({ code: 1 });
    await rollout.expectStorage();
    for (const { name } of rollout.kept(({ series }) => !series.startsWith("round"))) {
      const { revision } = await cli.must("verify", name);
      const file = await rollout.bucket.download(`prod/${name}`);
      expect(await restoreWithStockTools(rollout.world, file)).toMatchObject({ revision });
    }
  },
);
