// After the last fault: does the inventory come true, do backups go on without the bus, and does all that is left restore?
import { hash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Host, until } from "../harness/index.ts";

async function locations({ bucket, nodes }) {
  const stored = (await bucket.snapshots("prod/")).map((name) => `s3://${bucket.name}/prod/${name}`);
  const local = Object.values(nodes).flatMap(({ host }) =>
    host.files().map((name) => `file://${host.snapshotDir}/${name}`),
  );
  return [...stored, ...local].sort();
}

/** The schedule goes on, so the two are compared until they agree at some moment. Nobody asks for a pass. */
async function compareInventory(stage) {
  const found = {};
  const agrees = async () => {
    found.inventory = (await stage.ask("/api/v1/snapshots")).snapshots
      .flatMap(({ copies }) => copies.map(({ location }) => location))
      .sort();
    found.storage = await locations(stage);
    return isDeepStrictEqual(found.inventory, found.storage);
  };
  await until("the inventory to equal storage", agrees).catch(() => {});
  return found;
}

async function withoutBus({ parts, nodes }, history) {
  await Promise.all(
    Object.keys(parts).flatMap((name) => (/^(nats|reconciler|health)/.test(name) ? parts[name].kill() : [])),
  );
  const since = Date.now();
  const idle = () =>
    Object.keys(nodes).filter(
      (node) =>
        !history.copies.some(
          (copy) =>
            copy.holder === null &&
            copy.node === node &&
            copy.series === "scheduled" &&
            copy.createdAt > since &&
            copy.seenAt > since,
        ),
    );
  await until("a snapshot from each node", () => idle().length === 0).catch(() => {});
  return idle();
}

async function restoreSurvivors(stage, history) {
  const { world, bucket } = stage;
  const scratch = world.folder("restored");
  const [plain, dataDir] = [join(scratch, "plain.db"), join(scratch, "data")];
  const attempt = async (work) => {
    const problem = await work().then(
      () => undefined,
      ({ message }) => message.slice(-300),
    );
    rmSync(dataDir, { recursive: true, force: true });
    return problem;
  };
  const byDigest = new Map();
  const restores = [];
  for (const location of await locations(stage)) {
    const name = location.split("/").at(-1);
    const path = location.startsWith("s3:") ? await bucket.download(`prod/${name}`) : location.slice("file://".length);
    const digest = hash("sha256", readFileSync(path));
    const withStockTools = async () => {
      await world.must("zstd", ["-qdf", path, "-o", plain]);
      await world.must("etcdutl", ["snapshot", "restore", plain, "--data-dir", dataDir]);
      const { revision } = JSON.parse(await world.must("etcdutl", ["snapshot", "status", plain, "-w", "json"]));
      const promised = history.copies.find((copy) => copy.name === name)?.revision;
      if (revision < promised) throw new Error(`it is at revision ${revision}, and its manifest says ${promised}`);
    };
    // Copies with the same bytes are restored once.
    if (!byDigest.has(digest)) byDigest.set(digest, await attempt(withStockTools));
    restores.push({ location, problem: byDigest.get(digest) });
  }

  const rescuer = new Host(world, { s3: bucket.settings, etcd: { endpoint: stage.members[0].endpoint } });
  const newest = history.copies.findLast(({ holder, goneAt }) => holder === null && !goneAt);
  const withKeysAlone = async () => {
    const { error } = await rescuer.run("restore", newest.name, "--data-dir", dataDir);
    if (error) throw new Error(error.message);
  };
  return [...restores, { location: "the newest, with only the bucket's keys", problem: await attempt(withKeysAlone) }];
}

export async function conclude(stage, history, witness) {
  const compared = await compareInventory(stage);
  const idleWithoutBus = await withoutBus(stage, history);
  await Promise.all(
    Object.keys(stage.parts).flatMap((name) => (name.startsWith("agent") ? stage.parts[name].process.stop() : [])),
  );
  await Promise.all(stage.members.map(({ name }) => stage.parts[`etcd ${name}`].kill()));
  await witness.lookAtBucket();
  witness.lookAtDisks();
  return { ...compared, idleWithoutBus, restores: await restoreSurvivors(stage, history) };
}
