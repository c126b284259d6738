// Carries out the plan. Each injector makes its fault, and returns what ends it.
import { once } from "node:events";
import { appendFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { Serial } from "@etcdward/runtime";
import { identify, laggingListings, s3Error, until } from "../harness/index.ts";
import { seeded } from "../harness/seeded.ts";
import { claimsOf } from "./plan.ts";
import { RESERVE_BYTES } from "./stage.ts";

const S3_STATUS = { InternalError: 500, SlowDown: 503, AccessDenied: 403 };
const LONGEST_AIM_MS = 3000;
const nameIn = (target) => target.replace(/^\w+ /, "");

function fillDisk(disk, leaveBytes) {
  const filler = join(disk, "filler");
  const topUp = () => {
    const { bavail, bsize } = statfsSync(disk);
    try {
      if (bavail * bsize > leaveBytes) appendFileSync(filler, Buffer.alloc(bavail * bsize - leaveBytes));
    } catch (error) {
      if (error.code !== "ENOSPC") throw error;
    }
  };
  topUp();
  // Whatever is freed is taken again, as by a runaway log.
  const timer = setInterval(topUp, 200);
  return () => {
    clearInterval(timer);
    rmSync(filler, { force: true });
  };
}

function injectors({ parts, nodes, members, commands }, s3Faults) {
  const bus = [1, 2, 3].map((n) => parts[`nats ${n}`]);
  const stopBus = async (wipe) => {
    await Promise.all(bus.map((server) => server.kill()));
    if (wipe) for (const { dir } of bus) rmSync(dir, { recursive: true, force: true });
    return () => bus.forEach((server) => server.start());
  };
  const onS3 = (answer) => (fault) => {
    const active = { ...fault, answer };
    s3Faults.add(active);
    return () => s3Faults.delete(active);
  };
  return {
    async kill({ target }) {
      if (target === "commands")
        return Promise.all([...commands].map((command) => command.stop("SIGKILL"))).then(() => undefined);
      await parts[target].kill();
      return parts[target].start;
    },
    pause({ target }) {
      const paused = target === "commands" ? [...commands] : [parts[target].process];
      for (const each of paused) each.signal("SIGSTOP");
      return () => paused.forEach((each) => each.signal("SIGCONT"));
    },
    "bus outage": () => stopBus(false),
    "bus wipe": () => stopBus(true),
    "S3 errors": onS3((_, { variant }) => (variant === "reset" ? "reset" : s3Error(S3_STATUS[variant], variant))),
    "S3 lost replies": onS3((call) => call.forward().then(() => "reset")),
    "S3 stalls": onS3(async (call, { variant }) => {
      const body = await buffer(call.request);
      await pause(3500);
      // A late request takes effect after its sender has given up on it.
      return variant === "late" ? call.forward(body) : "reset";
    }),
    "S3 lagging listings": onS3(laggingListings(8000)),
    "full disk": ({ target, variant }) =>
      fillDisk(nodes[nameIn(target)].disk, variant === "full" ? 0 : RESERVE_BYTES / 4),
    "skewed clock"({ target, variant }) {
      const set = (offsetMs) =>
        writeFileSync(parts[nameIn(target)].clockFile, String(offsetMs).padEnd(20), { flag: "r+" });
      set(variant);
      return () => set(0);
    },
    async "leader change"() {
      await until("a change of leader", async () => {
        const states = await Promise.all(members.map((member) => identify(member).catch(() => undefined)));
        const [leader, heir] = [
          states.findIndex((state) => state?.leads),
          states.find((state) => state && !state.leads),
        ];
        return members[leader].ctl("move-leader", heir.id);
      });
    },
    async "member removal"({ target }) {
      const { member } = nodes[nameIn(target)];
      const other = members.find((each) => each !== member);
      const { id } = await until("the member's id", () => identify(member));
      const isListed = async (text) => (await other.ctl("member", "list")).includes(text);
      await until("the removal", async () => !(await isListed(id)) || other.ctl("member", "remove", id));
      await parts[target].kill();
      return async () => {
        rmSync(member.dataDir, { recursive: true });
        await until(
          "the new member",
          async () =>
            (await isListed(member.peerUrl)) ||
            other.ctl("member", "add", member.name, `--peer-urls=${member.peerUrl}`),
        );
        parts[target].start();
        await member.healthy();
      };
    },
  };
}

/** Returns what plays one round. Each fault goes into the history with the times at which it surely held. */
export function faultPlayer(stage, history, seed) {
  const s3Faults = new Set();
  const { below } = seeded(`s3 ${seed}`);
  stage.s3Proxy.fault = async (call) => {
    for (const fault of s3Faults) {
      const answer = below(100) < 100 * fault.share ? await fault.answer(call, fault) : undefined;
      if (answer) return answer;
    }
    return undefined;
  };
  const inject = injectors(stage, s3Faults);
  const turns = new Map();
  // A fault may start late, or outlast its plan. Those that share a target still take turns.
  const claiming = ([first, ...rest], work) =>
    first ? (turns.get(first) ?? turns.set(first, new Serial()).get(first)).run(() => claiming(rest, work)) : work();

  const play = async (fault) => {
    const own = /cp-\d/.exec(fault.target)?.[0];
    const itsMoment = () =>
      once(stage.moments, own ? `${fault.moment} ${own}` : fault.moment, {
        signal: AbortSignal.timeout(LONGEST_AIM_MS),
      });
    const aimed =
      fault.moment !== null &&
      (await itsMoment().then(
        () => true,
        () => false,
      ));
    const record = { ...fault, aimed, begun: Date.now() };
    history.faults.push(record);
    const heal = await inject[fault.kind](fault);
    record.from = Date.now();
    await pause(fault.forMs);
    record.until = Date.now();
    await heal?.();
  };
  return (round) =>
    Promise.all(round.map((fault) => pause(fault.atMs).then(() => claiming(claimsOf(fault), () => play(fault)))));
}
