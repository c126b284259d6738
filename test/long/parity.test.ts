// A command gives the same answer, and leaves the same copies, over the bus as direct. Its dry run foretells that
// answer and changes nothing. test/system/defrag.test.ts does the same for `defrag` when it must hold back.
import { readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import {
  bucketDestination,
  CONTENT,
  daily,
  directoryDestination,
  Host,
  manifestOf,
  merge,
  QUIET,
  seed,
  startEtcd,
  startMinio,
  startSystem,
  writeAt,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });

const HISTORY = daily(5);
const [PINNED, , DOOMED] = HISTORY.map((each) => manifestOf(each).name);
const FOREIGN = "etcd-snapshot-cp-1-1700000000";

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)));

/** A node with a bucket and a directory, which both hold HISTORY and one snapshot of another tool. */
async function stage(world, route) {
  const [s3, nas] = [await bucketDestination(world, servers.store), directoryDestination(world)];
  for (const place of [s3.bucket, { put: (key, body) => writeAt(join(nas.path, key), body) }]) {
    await seed(place, HISTORY);
    await place.put(FOREIGN, CONTENT);
  }
  const settings = {
    s3: s3.settings,
    destinations: { nas: { ...nas.settings, retention: { keep: 2 } } },
    retention: { keep: 1 },
    // The services prune this series by themselves, and no other.
    snapshot: { series: "idle" },
    reconcile: { grace: "0s" },
  };
  const host =
    route === "bus"
      ? (await startSystem(world, { etcd: servers.members, settings })).nodes[0]
      : new Host(world, merge(QUIET, settings, { node: "cp-1", etcd: { endpoint: servers.members[0].endpoint } }));
  const saved = [];
  /** Takes out what must differ between two stages: their addresses, their times, and how well etcd's file compressed. */
  const normalize = (value) =>
    JSON.parse(
      saved
        .reduce((text, name, index) => text.replaceAll(name, `SAVED-${index}`), JSON.stringify(value))
        .replaceAll(s3.bucket.name, "BUCKET")
        .replaceAll(nas.path, "/SHARE")
        .replaceAll(host.dir, "/NODE"),
      (key, each) =>
        /^(stderr|requestId|size|at|\w+At|\w*[sS]econds|\w+Ms|restorePoint)$/.test(key) ? undefined : each,
    );
  const run = async (args) => {
    const output = await host.run(...args.map((arg) => arg.replace(/^SAVED-(\d)$/, (_, index) => saved[index])));
    if (args[0] === "save" && !output.dryRun) saved.push(output.results[0].snapshot);
    const answer = normalize(output);
    answer.results?.sort((a, b) => `${a.location}`.localeCompare(`${b.location}`));
    return answer;
  };
  const stored = async () => {
    const names = { s3: await s3.bucket.keys(), nas: filesUnder(nas.whereNow()), local: host.files() };
    const all = Object.entries(normalize(names)).flatMap(([place, each]) => each.map((name) => `${place}/${name}`));
    // What a deleted snapshot leaves beside its tombstone goes with the next pass, and the services make more of those.
    const isLeftOver = (path) =>
      /\.(unpin|ordinal)\.json$/.test(path) && all.includes(path.replace(/\w+\.json$/, "tombstone.json"));
    // Each service writes a history file of its own, at its own pace.
    return all.filter((path) => !isLeftOver(path) && !path.includes("/history.")).sort();
  };
  return { nas, saved, run, stored };
}

test("each command does the same over the bus and direct, and what its dry run said", async () => {
  const world = testWorld();
  const stages = await Promise.all(["bus", "direct"].map((route) => stage(world, route)));
  const onBoth = async (what, work) => {
    const [overBus, direct] = await Promise.all(stages.map(work));
    expect.soft(overBus, `${what}: over the bus against direct`).toEqual(direct);
    return direct;
  };
  const list = (...flags) => onBoth(`list ${flags.join(" ")}`, ({ run }) => run(["list", ...flags]));
  /** `outcomes` keeps two equal failures from passing for agreement. */
  async function step(command, code, outcomes, foretells = (answer) => answer) {
    const args = command.split(" ");
    const before = await onBoth(`the copies before ${command}`, ({ stored }) => stored());
    const planned = await onBoth(`${command} --dry-run`, ({ run }) => run([...args, "--dry-run"]));
    expect.soft(await onBoth(`${command} --dry-run`, ({ stored }) => stored()), command).toEqual(before);
    const done = await onBoth(command, ({ run }) => run(args));
    expect.soft(foretells(planned), `${command}: the dry run`).toEqual(foretells({ ...done, dryRun: true }));
    const seen = [...new Set(done.results.map(({ outcome }) => outcome))].sort();
    expect.soft([done.code, ...seen], command).toEqual([code, ...outcomes.split(" ")]);
  }
  // These dry runs cannot know a name, a size or how an upload will go.
  const nodesOf = ({ results }) => results.map(({ node }) => node);

  await step("save", 0, "stored", nodesOf);
  await step("save", 0, "stored", nodesOf);
  await step(`pin ${PINNED} SAVED-0 --reason audit`, 0, "pinned");
  expect((await list("--pinned")).snapshots).toHaveLength(2);
  await step(`delete ${DOOMED} SAVED-0 nothing`, 3, "deleted not-found refused");
  await step("unpin SAVED-0", 0, "unpinned");
  await step("adopt --series etcd-snapshot", 0, "adopted");
  await step("prune --series scheduled", 0, "deleted kept");
  await step("prune --series on-demand", 0, "deleted kept");

  for (const { nas, saved } of stages) writeFileSync(join(nas.path, saved[1]), "cut short");
  await step("copy --to nas SAVED-1", 0, "copied");
  await step("copy --to s3 SAVED-0", 0, "copied");
  expect((await list("--all")).snapshots).toHaveLength(6);

  for (const { nas } of stages) nas.down();
  await step("save", 3, "partly-stored", nodesOf);
  await step("delete SAVED-1", 1, "refused unreachable");
  await step("pin SAVED-1", 3, "pinned unreachable");
  await step("prune --series on-demand", 3, "deleted kept unreachable");
  await step("delete SAVED-2 --force", 3, "deleted unreachable");
  await onBoth("the copies at the end", ({ stored }) => stored());
}, 600_000);

test("defrag does the same over the bus and direct, and what its dry run said", async () => {
  const { nodes } = await startSystem(testWorld(), { etcd: servers.members });
  for (const { flags, outcome } of [
    { flags: [], outcome: "skipped" },
    { flags: ["--force"], outcome: "defragmented" },
  ]) {
    const answers = [];
    for (const route of [["--dry-run"], ["--dry-run", "--direct"], [], ["--direct"]]) {
      const { code, results } = await nodes[0].run("defrag", ...flags, ...route);
      answers.push([code, ...results.flatMap((each) => [each.node, each.outcome, each.reason])]);
    }
    expect(answers).toEqual(Array(4).fill([0, "cp-1", outcome, answers[0][3]]));
  }
});
