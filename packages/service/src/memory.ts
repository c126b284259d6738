import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { sleep } from "@etcdward/runtime";

const LOOK_EVERY_MS = 3000;
/** A process that used less of a core than this has finished its work. */
const QUIET_SHARE = 0.03;
const WORTH_RELEASING_BYTES = 8 * 1024 * 1024;

type Collect = (options: { type: "major"; execution: "sync"; flavor: "last-resort" }) => void;

/** Node offers the collector only to contexts that are made while this flag is set. */
function obtainCollector(): Collect {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as Collect;
  setFlagsFromString("--no-expose-gc");
  return collect;
}

/**
 * V8 collects when it needs room, and an idle process needs none: a snapshot's buffers and the grown heap would stay
 * until the next snapshot. This gives them back once the work is over.
 */
export async function releaseMemoryWhenQuiet(stop: AbortSignal) {
  let collect: Collect | undefined;
  let settledBytes = 0;
  for (;;) {
    const before = process.cpuUsage();
    await sleep(LOOK_EVERY_MS, stop);
    if (stop.aborted) return;
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 > QUIET_SHARE * LOOK_EVERY_MS) continue;
    const residentBytes = process.memoryUsage.rss();
    settledBytes = Math.min(settledBytes, residentBytes);
    if (residentBytes - settledBytes < WORTH_RELEASING_BYTES) continue;
    (collect ??= obtainCollector())({ type: "major", execution: "sync", flavor: "last-resort" });
    settledBytes = process.memoryUsage.rss();
  }
}
