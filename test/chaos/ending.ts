// After the last fault: does the inventory come true, is each moment exact, do backups go on without the bus, and does all that is left restore?
import { hash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { keysIn, readFile, revisionIn } from "../exact/answers.ts";
import { Host, until } from "../harness/index.ts";
import { seeded } from "../harness/seeded.ts";
import { isUpheaval } from "./plan.ts";
import { foldersOf, plainOf, snapshotsIn } from "./witness.ts";

const MOMENTS = 8;
/** A recorder looks for what a destination lacks about once a minute. */
const CAUGHT_UP_MS = 90_000;

async function locations(stage) {
  const { bucket } = stage;
  const stored = (await snapshotsIn(bucket)).map((name) => `s3://${bucket.name}/prod/${name}`);
  const files = foldersOf(stage).flatMap(({ path, present }) => present.map((name) => `file://${path}/${name}`));
  return [...stored, ...files].sort();
}

/** Nothing has compacted etcd, so it can still say what it held at each revision. */
async function compareMoments({ world, members: [member], operator, bucket, share }, history, seed) {
  const upheaval = history.faults.findLast(isUpheaval);
  const storedBases = () =>
    history.copies.filter(({ holder, series }) => series === "base" && [null, "nas"].includes(holder));
  // After a wipe or a restore, etcd can answer only for its present history, and a revision alone may be ambiguous.
  const timeline = () =>
    upheaval && history.copies.findLast((copy) => copy.timeline && ![null, "nas"].includes(copy.holder)).timeline;
  const compare = async (ref, revision) => {
    const file = join(world.folder("moment"), "moment.db");
    const { error, moment } = await operator.run("fetch", ref, file, ...(upheaval ? ["--timeline", timeline()] : []));
    if (error) return { ref, problem: `is refused: ${error.message}` };
    if (moment.revision !== revision) return { ref, problem: `is at revision ${moment.revision}, not ${revision}` };
    const isEqual = isDeepStrictEqual((await readFile(file)).keys, await keysIn(member, revision));
    return { ref, problem: isEqual ? undefined : "differs from what etcd held" };
  };
  const moments = [];
  for (const place of [`s3://${bucket.name}/prod`, `file://${share.path}`]) {
    let end;
    const hasCaughtUp = async () => !(end = await compare(`${place}/@end`, await revisionIn(member))).problem;
    await until("the recording to catch up", hasCaughtUp, CAUGHT_UP_MS).catch((error) => end ?? Promise.reject(error));
    moments.push(end);
  }
  const bases = storedBases().filter((base) => !upheaval || base.timeline === timeline());
  const [first, last] = [Math.min(...bases.map(({ windowFrom }) => windowFrom)), await revisionIn(member)];
  const { below } = seeded(`moments ${seed}`);
  for (let n = 0; n < MOMENTS && first < last; n++) {
    const revision = first + below(last - first);
    moments.push(await compare(`@${revision}`, revision));
  }
  return moments;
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
  await until("the inventory to equal storage", agrees).catch((error) => {
    // A difference is for the promises to report. With nothing to compare, they would find none.
    if (!found.storage) throw error;
  });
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
  const { world, bucket, key } = stage;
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
      writeFileSync(plain, plainOf(name, readFileSync(path), key));
      await world.must("etcdutl", ["snapshot", "restore", plain, "--data-dir", dataDir]);
      const { revision } = JSON.parse(await world.must("etcdutl", ["snapshot", "status", plain, "-w", "json"]));
      const promised = history.copies.find((copy) => copy.name === name)?.revision;
      if (revision < promised) throw new Error(`it is at revision ${revision}, and its manifest says ${promised}`);
    };
    // Copies with the same bytes are restored once.
    if (!byDigest.has(digest)) byDigest.set(digest, await attempt(withStockTools));
    restores.push({ location, problem: byDigest.get(digest) });
  }

  const rescuer = new Host(world, {
    s3: bucket.settings,
    encryption: { identityFile: key.file },
    etcd: { endpoint: stage.members[0].endpoint },
  });
  const newest = history.copies.findLast(({ holder, goneAt }) => holder === null && !goneAt);
  const withKeysAlone = async () => {
    const { error } = await rescuer.run("restore", newest.name, "--data-dir", dataDir);
    if (error) throw new Error(error.message);
  };
  return [
    ...restores,
    { location: "the newest, with only the bucket's keys and the identity", problem: await attempt(withKeysAlone) },
  ];
}

export async function conclude(stage, history, witness, seed) {
  const moments = await compareMoments(stage, history, seed);
  const compared = await compareInventory(stage);
  const idleWithoutBus = await withoutBus(stage, history);
  await Promise.all(
    Object.keys(stage.parts).flatMap((name) => (name.startsWith("agent") ? stage.parts[name].process.stop() : [])),
  );
  await Promise.all(stage.members.map(({ name }) => stage.parts[`etcd ${name}`].kill()));
  await until("the last requests of the dead", () => stage.s3Proxy.calls.every(({ isOver }) => isOver));
  await witness.lookAtBucket();
  witness.lookAtDisks();
  return {
    ...compared,
    moments,
    told: stage.webhook.bodies,
    idleWithoutBus,
    restores: await restoreSurvivors(stage, history),
  };
}
