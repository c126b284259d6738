import { randomUUID } from "node:crypto";
import { changeSnapshots, ownPlaces, readPlaces } from "@etcdward/backups";
import {
  type Copy,
  type CopyResult,
  type Failure,
  MAX_NAMES_PER_CHANGE,
  OperatorError,
  SnapshotName,
} from "@etcdward/contracts";
import { describeSnapshotFile, type Program, withRegionOf } from "@etcdward/distribution";
import { type NodeContext, saveSnapshot, sweepDestination } from "@etcdward/node";
import pMap from "p-map";
import { actor } from "../actor.ts";
import * as z from "zod";
import { pruneDirectly } from "../commands/prune.ts";
import { isDone } from "../output/copy-report.ts";
import type { Invocation } from "../invocation.ts";
import { tellServices } from "../route.ts";
import { printable } from "../output/terminal.ts";
import type { Logrus } from "./logrus.ts";

const COMPANIONS_AT_ONCE = 16;

export interface Job {
  invocation: Invocation;
  context: NodeContext;
  logrus: Logrus;
  program: Program;
  series: string;
  dryRun: boolean;
}

const fail = ({ reason = "Failed", message = "", remedy = "" }: Partial<Failure>) =>
  new OperatorError(message, { reason, remedy });

export async function save({ invocation: { signal, terminal }, context, logrus, series, dryRun }: Job) {
  const { layout, destinations } = context;
  if (dryRun)
    return logrus.say(
      "info",
      `Would save ${series} to ${[layout.snapshots, ...destinations.map((each) => each.locationOf(""))].join(" and ")}.`,
    );
  const requestId = randomUUID();
  const result = await saveSnapshot(
    context,
    { id: requestId, series, force: false, keepLocal: destinations.length === 0 },
    signal,
  );
  const { outcome, snapshot, message } = result;
  // One line for each stored copy.
  for (const copy of result.copies ?? [])
    if (copy.outcome === "stored") logrus.say("info", `Snapshot ${snapshot} saved.`);
  if (outcome !== "stored" && outcome !== "skipped") throw fail(result);
  if (message) logrus.say("warning", message);
  await Promise.allSettled(destinations.map((each) => sweepDestination(context, each, signal)));
  await terminal.result({ requestId, results: [result] }, () => "");
}

async function readCompanion({ disk, destinations }: NodeContext, { name, holder }: Copy, signal: AbortSignal) {
  const text = holder === null ? await destinations[0]?.readCompanion(name, signal) : await disk.readCompanion(name);
  return Promise.try(() => z.record(z.string(), z.string()).parse(JSON.parse(String(text)))).catch(() => undefined);
}

export async function ls({ invocation: { config, signal, terminal }, context, program }: Job) {
  // k3s's list has room for one bucket.
  const destinations = context.destinations.filter(({ name }) => name === "s3");
  const { copies, failures } = await readPlaces({ ...ownPlaces(context), destinations }, signal);
  if (failures[0]) throw failures[0].error;
  const describe = async (copy: Copy) => {
    const file = describeSnapshotFile(
      copy,
      program,
      withRegionOf(destinations[0], config),
      terminal.format === "table" ? undefined : await readCompanion(context, copy, signal),
    );
    const name = `${copy.holder === null ? "s3" : "local"}-${copy.name.replace(/[^-._a-zA-Z0-9]/g, "_")}`;
    return { ...file, metadata: { name, ...file.metadata } };
  };
  const orderOf = ({ status, spec }: Awaited<ReturnType<typeof describe>>) =>
    `${status.creationTime} ${spec.snapshotName} ${spec.location}`;
  const items = (
    await pMap(
      copies.filter(({ size, holder }) => size > 0 || holder),
      describe,
      { concurrency: COMPANIONS_AT_ONCE },
    )
  ).sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1));
  await terminal.result({ kind: "List", apiVersion: "v1", metadata: {}, items }, () => {
    const rows = [
      ["Name", "Location", "Size", "Created"],
      ...items.map(({ spec, status }) =>
        [spec.snapshotName, spec.location, status.size, status.creationTime].map(printable),
      ),
    ];
    const widths = [0, 1, 2].map((column) =>
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    return rows.map((row) => `${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" ")}\n`).join("");
  });
}

async function reportDeletions({ invocation, context, logrus, dryRun }: Job, results: CopyResult[]) {
  const deleted = results.filter(isDone);
  for (const { snapshot } of deleted)
    logrus.say("info", `Snapshot ${snapshot} ${dryRun ? "would be deleted" : "deleted"}.`);
  if (!dryRun && deleted.some(({ destination }) => destination !== "local")) await tellServices(invocation, context);
  const stuck = results.find(
    (result) => !isDone(result) && result.outcome !== "kept" && result.outcome !== "not-found",
  );
  if (stuck) throw fail({ ...stuck, message: `${stuck.location} was not deleted: ${stuck.message}` });
  await invocation.terminal.result({ results, dryRun }, () => "");
}

export async function remove(job: Job) {
  const {
    invocation: { args, loaded, signal },
    context,
    logrus,
    dryRun,
  } = job;
  if (args.length > MAX_NAMES_PER_CHANGE)
    throw fail({
      message: `${args.length} names are more than the limit of ${MAX_NAMES_PER_CHANGE}`,
      remedy: "Split them over several commands.",
    });
  const names = args.filter((name) => SnapshotName.safeParse(name).success);
  const { results } = await changeSnapshots(
    ownPlaces(context, loaded.sources.has("cluster")),
    { version: 1, action: "delete", names, by: actor(), dryRun },
    signal,
  );
  const found = new Set(results.flatMap(({ snapshot, outcome }) => (outcome === "not-found" ? [] : snapshot)));
  for (const name of args) if (!found.has(name)) logrus.say("warning", `Snapshot ${name} not found.`);
  await reportDeletions(job, results);
}

export async function prune(job: Job) {
  const { invocation, logrus, series, dryRun } = job;
  const { results } = await pruneDirectly(invocation, { version: 1, series, by: actor(), dryRun });
  const left = results.filter(
    ({ snapshot, reason }) => snapshot.startsWith(`${series}-`) && ["NotAdopted", "NoManifest"].includes(reason ?? ""),
  );
  if (left.length > 0)
    logrus.say(
      "warning",
      `${left.length} copies that etcdward did not write are left alone until \`etcdward adopt --series ${series}\`.`,
    );
  await reportDeletions(job, results);
}
