// Faults that give etcd a new history. Each lineage gets a mark in its data, by which the witness knows its snapshots.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { until } from "../harness/index.ts";

const NOTICED_MS = 45_000;
const RESTORED_MS = 120_000;

export const markLineage = (member, number) =>
  until("the lineage's mark", () => member.ctl("put", "/chaos/lineage", `lineage number ${number}.`));

/** A restored cluster holds the older marks too. */
export function lineageIn(plain) {
  const marks = plain.toString("latin1").matchAll(/lineage number (\d+)\./g);
  return Math.max(-1, ...marks.map(([, number]) => Number(number)));
}

/** As an operator would, trying again while a fault is in the way. */
async function restoreMembers({ world, operator, members }, history) {
  const must = async (...args) => {
    const output = await operator.run(...args);
    if (output.error) throw new Error(output.error.message);
    return output;
  };
  const file = join(world.folder("rescue"), "snapshot.db");
  const newest = () => history.copies.findLast(({ holder, goneAt }) => holder === null && !goneAt).name;
  await until("a snapshot to restore", () => must("fetch", newest(), file), RESTORED_MS);
  const cluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(",");
  let bump = [];
  for (const { name, dataDir } of members) {
    const flags = ["--data-dir", dataDir, "--name", name, "--initial-cluster", cluster, ...bump];
    bump = ["--bump-revision", String((await must("restore", file, ...flags)).revisionBump)];
  }
}

export function upheavalInjectors(stage, history) {
  const { parts, members } = stage;
  const servers = members.map(({ name }) => parts[`etcd ${name}`]);
  let lineages = 0;
  const replacing = (refill) => async () => {
    await Promise.all(servers.map((server) => server.kill()));
    for (const { dataDir } of members) rmSync(dataDir, { recursive: true });
    return async () => {
      await refill?.(stage, history);
      for (const server of servers) server.start("new");
      await markLineage(members[0], ++lineages);
    };
  };
  return { "etcd wipe": replacing(), "etcd restore": replacing(restoreMembers) };
}

/** Whether the loss was reported. It is then acknowledged, so that the next is news again. */
export async function acknowledgeLoss({ ask, operator }) {
  const isOpen = async () => (await ask("/api/v1/status")).problems.some(({ id }) => id === "data-lost");
  if (!(await until("the loss to be noticed", isOpen, NOTICED_MS).catch(() => false))) return false;
  await until("the acknowledgement", () =>
    operator.run("acknowledge", "data-lost").then(async () => !(await isOpen())),
  );
  return true;
}
