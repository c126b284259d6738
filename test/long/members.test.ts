// `member check` and `member replace`, on three real members.
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { MemberCheckOutput, ReplaceOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import {
  blocksBelow,
  commandsOf,
  commandsOnPage,
  Host,
  layOutK3s,
  makeCertificates,
  merge,
  QUIET,
  ROOT,
  startEtcd,
  startSystem,
  until,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const GUIDE = readFileSync(join(ROOT, "docs/members.md"), "utf8");
/** The arguments of each command that the guide prints below a heading. */
const inGuide = (heading) =>
  blocksBelow(GUIDE, heading)
    .flatMap((block) => block.trim().split("\n"))
    .map((line) => line.replace(/ +#.*/, "").split(" ").slice(1));
const [AT_SAME_ADDRESS, AT_NEW_ADDRESS] = inGuide("Replacing a member");
const [CHECK] = inGuide("Before you take a node away");
const [AS_SURVIVOR] = inGuide("When only one member survives");

const listOf = async (member) =>
  JSON.parse(await member.ctl("member", "list", "-w", "json"))
    .members.map(({ name = "", isLearner }) => `${name}${isLearner ? " (learner)" : ""}`)
    .sort();
const hostBeside = (world, { name, endpoint, options }, settings = {}) =>
  new Host(world, merge(QUIET, { node: name, etcd: { endpoint, ...options.tls } }, settings));
const isLeaderless = (member) =>
  until(
    "the leader going",
    async () => !JSON.parse(await member.ctl("endpoint", "status", "-w", "json"))[0].Status.leader,
  );
const kill = async (member, survivor) => {
  await member.stop();
  await until("a write without it", () => survivor.ctl("put", "/without", member.name, "--command-timeout=1s"));
};

/** Runs the printed `etcd` command, with the usual client and TLS flags added as it says. */
function startAsPrinted(member, text) {
  const {
    world,
    endpoint,
    dataDir,
    options: { tls },
  } = member;
  const usual = [
    `--listen-client-urls=${endpoint} --advertise-client-urls=${endpoint} --data-dir=${dataDir}-new --unsafe-no-fsync`,
  ];
  if (tls)
    usual.push(
      `--client-cert-auth --trusted-ca-file=${tls.caFile} --cert-file=${tls.certFile} --key-file=${tls.keyFile}`,
    );
  member.process = world.start("/bin/sh", [
    "-c",
    `exec ${commandsOnPage(text).find((line) => line.startsWith("etcd "))} ${usual.join(" ")}`,
  ]);
}

test("under TLS, a replacement that is killed after each of its steps is finished, and nothing is defragmented meanwhile", async () => {
  const world = testWorld();
  const { files: tls } = await makeCertificates(world);
  const settings = {
    destinations: { nas: { type: "directory", path: world.folder("nas") } },
    health: { interval: "300ms" },
    maintenance: { pause: "0s" },
  };
  const { members, nodes, operator } = await startSystem(world, { etcd: { size: 3, tls }, settings });
  const [[first, , dead], [host]] = [members, nodes];
  await first.fill(2);
  await until("health", async () => (await operator.run("status")).healthy);
  expect(MemberCheckOutput.parse(await operator.run("member", "check", "cp-3"))).toMatchObject({
    safe: true,
    readyAfter: 2,
    onlyThere: [],
  });
  expect(await host.run("member", "replace", "cp-3", "--yes")).toMatchObject({
    code: 1,
    error: { reason: "MemberAlive" },
  });

  await kill(dead, first);
  const problem = await until("the problem", async () =>
    (await operator.run("status")).problems.find(({ reason }) => reason === "MemberDown"),
  );
  expect(problem.remedy).toContain("`etcdward member replace cp-3`");
  expect(await operator.run(...CHECK)).toMatchObject({ code: 3, risks: [{ reason: "QuorumAtRisk" }] });
  expect(await host.run("member", "replace", "cp-3")).toMatchObject({
    code: 2,
    error: { remedy: expect.stringContaining("--yes") },
  });
  expect(await host.run("member", "replace", "cp-3", "--dry-run")).toMatchObject({ code: 0, outcome: "planned" });
  expect([await listOf(first), (await operator.run("list")).snapshots]).toEqual([["cp-1", "cp-2", "cp-3"], []]);

  const runUntil = async (words) => {
    const running = host.start([...AT_SAME_ADDRESS, "--yes"]);
    await new Promise((seen, failed) => {
      running.child.stdout.on("data", () => running.stdout.includes(words) && seen());
      void running.exited.then(() => failed(new Error(running.stdout + running.stderr)));
    });
    await running.stop("SIGKILL");
    return running.stdout;
  };
  const defragOf = async (asker, ...flags) =>
    (await asker.run("defrag", "--force", "--node", "cp-2", ...flags)).results[0];
  await runUntil("Took the snapshot");
  expect(await listOf(first)).toEqual(["cp-1", "cp-2", "cp-3"]);
  await runUntil("Removed the member");
  expect(await listOf(first)).toEqual(["cp-1", "cp-2"]);
  expect(await defragOf(operator)).toMatchObject({ outcome: "deferred", reason: "MemberJoining" });
  await runUntil("Added a learner");
  expect(await defragOf(nodes[1], "--direct")).toMatchObject({ outcome: "deferred", reason: "MemberJoining" });
  startAsPrinted(dead, await runUntil("Waiting for it"));
  await runUntil("Promoted the member");

  const last = await host.run("member", "replace", "cp-3", "--yes");
  expect([last.code, ReplaceOutput.parse(last).outcome, last.actions]).toEqual([0, "replaced", []]);
  expect([await listOf(dead), existsSync(join(dead.dataDir, "member/snap/db"))]).toEqual([
    ["cp-1", "cp-2", "cp-3"],
    true,
  ]);
  expect(await dead.ctl("get", "/without", "--print-value-only")).toBe("cp-3\n");
  expect((await operator.run("list")).snapshots).toMatchObject([{ series: "before-replace", copies: [{}, {}] }]);
  await until("health again", async () => (await operator.run("status")).healthy);
  expect(await defragOf(operator)).toMatchObject({ outcome: "defragmented" });
}, 300_000);

test("with the bus down, it goes on from another machine, at a new address, and tells of snapshots on one disk", async () => {
  const world = testWorld();
  const [first, second, dead] = await startEtcd(world, { size: 3 });
  const [{ snapshot }] = (
    await hostBeside(world, second)
      .configure({ stateDir: join(world.dir, "2") })
      .run("save")
  ).results;
  const other = hostBeside(world, second, { stateDir: join(world.dir, "2") });
  expect(await other.run("member", "check", "cp-2")).toMatchObject({ code: 3, onlyThere: [snapshot] });
  expect(await other.run("member", "check", "cp-9")).toMatchObject({ code: 1, error: { reason: "UnknownNode" } });
  await kill(dead, first);

  const host = hostBeside(world, first, { nats: { servers: [`127.0.0.1:${await world.port()}`] } });
  const replace = (on, node, ...flags) => on.run("member", "replace", node, "--yes", ...flags);
  expect(await replace(host, "cp-9")).toMatchObject({ code: 1, error: { reason: "UnknownNode" } });
  expect(await replace(host, "cp-3", "--peer-url", first.peerUrl)).toMatchObject({
    code: 2,
    error: { message: "that peer URL is cp-1's" },
  });
  const peerUrl = `http://127.0.0.1:${await world.port()}`;
  const waiting = await host.run(
    ...AT_NEW_ADDRESS.map((word) => word.replace(/^https:.*/, `${peerUrl}/`)),
    "--yes",
    "--timeout",
    "10s",
  );
  expect(waiting).toMatchObject({ code: 3, outcome: "waiting", stderr: expect.stringContaining("without the bus") });
  expect(commandsOf(waiting.nextSteps)).toContain(`cp-3=${peerUrl}`);

  const running = other.start(["member", "replace", "cp-3", "--yes"]);
  await running.until("it waited", () => running.stdout.includes("Waiting for it"));
  startAsPrinted(dead, running.stdout);
  expect([await running.exited, await listOf(first)]).toEqual([0, ["cp-1", "cp-2", "cp-3"]]);
});

test("under a distribution, it does only what that leaves to the operator", async () => {
  const world = testWorld();
  const [first, , dead] = await startEtcd(world, { size: 3 });
  await kill(dead, first);
  const { configFile } = layOutK3s(world);
  const all = ["cp-1", "cp-2", "cp-3"];
  for (const [distribution, command, left] of [
    ["k3s", "kubectl delete node cp-3", all],
    ["talos", "etcd remove-member", all],
    ["kubeadm", "kubeadm token create", all.slice(0, 2)],
  ]) {
    const host = hostBeside(world, first, { distribution, ...(distribution === "k3s" && { host: { configFile } }) });
    const output = await host.run("member", "replace", "cp-3", "--yes");
    expect(output, distribution).toMatchObject({ code: 0, outcome: "handed-over", snapshot: expect.any(String) });
    expect([commandsOf(output.nextSteps), await listOf(first)]).toEqual([expect.stringContaining(command), left]);
  }
});

test("the moment after the leader has died is not taken for a lost quorum", async () => {
  const world = testWorld();
  const members = await startEtcd(world, { size: 3, flags: ["--election-timeout=4000"] });
  const leads = async (member) =>
    /^etcd_server_is_leader 1/m.test(await (await fetch(`${member.httpUrl}/metrics`)).text());
  const leader = members[(await Promise.all(members.map(leads))).indexOf(true)];
  await leader.stop();
  const host = hostBeside(
    world,
    members.find((each) => each !== leader),
  );
  expect(await host.run("member", "replace", leader.name, "--yes", "--timeout", "1s")).toMatchObject({
    code: 3,
    outcome: "waiting",
  });
  expect((await host.run("list")).snapshots).toMatchObject([{ sound: true }]);
});

test("with one survivor, it refuses, and its steps lead back to three members", async () => {
  const world = testWorld();
  const [survivor, ...lost] = await startEtcd(world, { size: 3 });
  await Promise.all(lost.map((member) => member.stop()));
  await isLeaderless(survivor);
  const host = hostBeside(world, survivor);
  const { code, error, nextSteps } = await host.run(...AS_SURVIVOR);
  expect([code, error.reason, nextSteps.findIndex((step) => step.startsWith("Fence cp-"))]).toEqual([1, "NoQuorum", 2]);
  const [save, status, ...replaces] = commandsOf(nextSteps)
    .split("\n")
    .map((line) => line.split(" ").slice(1));

  expect((await host.run(...save)).results).toMatchObject([{ outcome: "stored" }]);
  for (const { dataDir } of lost) renameSync(dataDir, `${dataDir}.fenced`);
  for (const flags of [["--force-new-cluster"], []]) {
    await survivor.process.stop();
    survivor.options = { flags };
    await survivor.launch().healthy();
    expect(await host.run(...status)).toMatchObject({ quorum: true, members: [{ node: "cp-1" }] });
  }
  for (const args of replaces) {
    const running = host.start([...args, "--yes"]);
    await running.until("it waited", () => running.stdout.includes("Waiting for it"));
    startAsPrinted(
      lost.find(({ name }) => name === args[2]),
      running.stdout,
    );
    expect(await running.exited).toBe(0);
  }
  expect([await listOf(survivor), await lost[0].ctl("get", "/first", "--print-value-only")]).toEqual([
    ["cp-1", "cp-2", "cp-3"],
    "write\n",
  ]);
});
