// Carries out the plan. Each injector makes its fault, and returns what ends it.
import { once } from "node:events";
import {
  appendFileSync,
  globSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { Serial } from "@etcdward/runtime";
import { identify, laggingListings, s3Error, until } from "../harness/index.ts";
import { seeded } from "../harness/seeded.ts";
import { claimsOf, SETTING_CHANGES } from "./plan.ts";
import { RESERVE_BYTES } from "./stage.ts";
import { upheavalInjectors } from "./upheavals.ts";

const S3_STATUS = { InternalError: 500, SlowDown: 503, AccessDenied: 403 };
const LONGEST_AIM_MS = 2500;
const nameIn = (target) => target.replace(/^\w+ /, "");

const GATEWAY_PAGE = { status: 200, headers: { "content-type": "text/html" }, body: "<html>Please sign in</html>" };

async function lie(call, { variant }) {
  if (variant === "a gateway's page") return GATEWAY_PAGE;
  // A manifest or a listing has no checksum, so only what is cut can be noticed there.
  if (call.method !== "GET" || (variant === "altered" && (call.isSidecar || call.isListing))) return undefined;
  const answer = await call.forward();
  const middle = answer.body.length >> 1;
  if (variant === "cut") return { ...answer, body: answer.body.subarray(0, middle) };
  answer.body[middle] ^= 1;
  return answer;
}

/** Spoils the newest file of some kind, and returns its path. What the witness judges by is spared. */
function damageState(stateDir, variant, pick) {
  const files = globSync("**", { cwd: stateDir })
    .filter((path) => !/^(snapshots|work|tmp|tombstones)\/|locks\/|\.(manifest|pin|unpin)\.json$/.test(path))
    .map((path) => ({ path, stat: statSync(join(stateDir, path), { throwIfNoEntry: false }) }))
    .filter(({ stat }) => stat?.isFile())
    .sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs);
  const [{ path }] = pick([...Map.groupBy(files, (file) => file.path.split("/")[0]).values()]);
  const bytes = readFileSync(join(stateDir, path));
  writeFileSync(join(stateDir, path), variant === "cut" ? bytes.subarray(0, bytes.length >> 1) : bytes.reverse());
  return path;
}

async function fillDisk(world, { disk, diskBytes }, leaveBytes) {
  const resize = (bytes) => world.run("/bin/mount", ["-o", `remount,size=${bytes}`, disk]);
  const { blocks, bfree, bsize } = statfsSync(disk);
  // Only to have less to fill. It fails if a drill has just taken more.
  await resize((blocks - bfree) * bsize + RESERVE_BYTES);
  const filler = join(disk, "filler");
  const topUp = () => {
    const { bavail } = statfsSync(disk);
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
    return resize(diskBytes);
  };
}

function injectors({ world, parts, nodes, members, commands, share, links }, s3Faults, pick) {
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
    async upgrade({ target }) {
      await parts[target].kill("SIGTERM");
      parts[target].upgrade();
      return parts[target].start;
    },
    async "damaged state"(fault) {
      await parts[fault.target].kill();
      try {
        fault.file = damageState(nodes[nameIn(fault.target)].host.settings.stateDir, fault.variant, pick);
      } catch (error) {
        // The disk is full, or a command has just taken the file away.
        if (!["ENOSPC", "ENOENT"].includes(error.code)) throw error;
      }
      return parts[fault.target].start;
    },
    async "changed setting"({ target, variant }) {
      const restart = (changes) => parts[target].kill().then(() => void parts[target].start(changes));
      await restart(SETTING_CHANGES[variant]);
      return restart;
    },
    async partition({ target }) {
      const rules = async (verb) => {
        for (const port of links[target])
          for (const end of ["sport", "dport"])
            await world.must("ip", `rule ${verb} pref 1 ipproto tcp ${end} ${port} unreachable`.split(" "));
      };
      await rules("add");
      return () => rules("del");
    },
    "share unmounted"() {
      rmSync(share.path);
      return () => symlinkSync(share.folder, share.path);
    },
    "bus pause"() {
      for (const { process } of bus) process.signal("SIGSTOP");
      return () => bus.forEach(({ process }) => process.signal("SIGCONT"));
    },
    "S3 lies": onS3(lie),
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
      await pause(4500);
      // A late request takes effect after its sender has given up on it.
      return variant === "late" ? call.forward(body) : "reset";
    }),
    "S3 lagging listings": onS3(laggingListings(8000)),
    "full disk": ({ target, variant }) =>
      fillDisk(world, nodes[nameIn(target)], variant === "full" ? 0 : RESERVE_BYTES / 4),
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
    call.sentAt = Date.now();
    for (const fault of s3Faults) {
      const answer = below(100) < 100 * fault.share ? await fault.answer(call, fault) : undefined;
      if (answer) return answer;
    }
    return undefined;
  };
  const inject = { ...injectors(stage, s3Faults, seeded(`files ${seed}`).pick), ...upheavalInjectors(stage, history) };
  const turns = new Map();
  // A fault may start late, or outlast its plan. Those that share a target still take turns.
  const claiming = ([first, ...rest], work) =>
    first ? (turns.get(first) ?? turns.set(first, new Serial()).get(first)).run(() => claiming(rest, work)) : work();

  const play = async (fault) => {
    const own = /cp-\d/.exec(fault.target)?.[0];
    const reached = (moment) =>
      once(stage.moments, own ? `${moment} ${own}` : moment, { signal: AbortSignal.timeout(LONGEST_AIM_MS) }).then(
        () => true,
        () => false,
      );
    const aimed = fault.moment !== null && ((await reached(fault.moment)) || (await reached("any step")));
    const record = { ...fault, aimed, begun: Date.now() };
    history.faults.push(record);
    const heal = await inject[fault.kind](record);
    record.from = Date.now();
    await pause(fault.forMs);
    record.until = Date.now();
    await heal?.();
  };
  return (round) =>
    Promise.all(round.map((fault) => pause(fault.atMs).then(() => claiming(claimsOf(fault), () => play(fault)))));
}
