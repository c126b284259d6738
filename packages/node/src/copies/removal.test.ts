import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadConfig, variableOf } from "@etcdward/config";
import { expect, onTestFinished, test, vi } from "vitest";
import { openNode } from "../context.ts";
import { sweepDisk } from "../state/sweep.ts";
import { removeLocalCopy } from "./removal.ts";

const [FIRST, SECOND] = ["scheduled-cp-1-1798210782.zst", "scheduled-cp-1-1798210783.zst"];

async function nodeWithFullDisk() {
  const stateDir = mkdtempSync(join(tmpdir(), "etcdward-"));
  onTestFinished(() => rmSync(stateDir, { recursive: true }));
  const { config } = await loadConfig({ file: null, env: { [variableOf("stateDir")]: stateDir } });
  const node = openNode(config, { debug() {}, info() {}, warn() {}, error() {} }, { hasBus: true });
  mkdirSync(node.layout.snapshots);
  for (const name of [FIRST, SECOND]) writeFileSync(node.disk.pathOf(name), "snapshot");
  await using file = await open(stateDir);
  // Another writer takes whatever is freed.
  const full = vi
    .spyOn(Object.getPrototypeOf(file), "writeFile")
    .mockRejectedValue(Object.assign(new Error("no space left on device"), { code: "ENOSPC" }));
  onTestFinished(() => full.mockRestore());
  return { node, makeRoom: () => full.mockRestore() };
}

const remove = (node, name) =>
  removeLocalCopy(node, name, { by: "a test", reason: "BeyondRetention", dryRun: false }, new AbortController().signal);

test.for([
  ["the next deletion", (node) => remove(node, SECOND)],
  ["the sweep", sweepDisk],
])("a deletion on a disk that stays full is told, and %s writes its tombstone", async ([, later]) => {
  const { node, makeRoom } = await nodeWithFullDisk();
  expect(await remove(node, FIRST)).toMatchObject({ outcome: "deleted" });
  expect([await node.disk.has(FIRST), await node.disk.wasDeleted(FIRST)]).toEqual([false, true]);
  const told = [];
  await node.outbox.drain(async ({ data }) => void told.push(data));
  expect(told).toMatchObject([{ snapshot: FIRST, reason: "BeyondRetention" }]);

  makeRoom();
  await later(node);
  const { text } = await node.disk.readSidecar(FIRST, "tombstone");
  expect(JSON.parse(text)).toMatchObject({ snapshot: FIRST, reason: "BeyondRetention" });
});
