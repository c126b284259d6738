// Which faults strike, where and when. The seed alone decides; what they meet depends on the machine's timing.
import { seeded } from "../harness/seeded.ts";

export const NODES = ["cp-1", "cp-2", "cp-3"];
const AGENTS = NODES.map((node) => `agent ${node}`);
const SERVICES = [...AGENTS, "reconciler 1", "reconciler 2", "health"];
const SERVERS = [...NODES.map((node) => `etcd ${node}`), "nats 1", "nats 2", "nats 3", "minio"];
const [MINUTE, DAY] = [60_000, 86_400_000];
const ROUND_MS = 9000;
export const FAULTS_PER_ROUND = 20;

/** A service is started with one of these, and later with its usual settings again. */
export const SETTING_CHANGES = {
  unencrypted: { encryption: { recipients: [] } },
  uncompressed: { snapshot: { compression: "none" } },
  "no share": { destinations: null },
  "keep more": { retention: { keep: 5 } },
  "no recording": { continuous: { enabled: false } },
};

/** Each kind's weight, its targets, how long it may last, and its variants. */
export const KINDS = {
  kill: { weight: 14, targets: [...SERVICES, ...AGENTS, ...SERVERS, "commands"], longestMs: 9000 },
  // Longer than the lease and the turn's claim.
  pause: { weight: 12, targets: [...SERVICES, ...SERVERS, "commands"], longestMs: 14_000 },
  "bus outage": { weight: 1, targets: ["bus"], longestMs: 6000 },
  "bus wipe": { weight: 1, targets: ["bus"], longestMs: 2000 },
  "bus pause": { weight: 1, targets: ["bus"], longestMs: 14_000 },
  partition: {
    weight: 4,
    targets: ["between members", "between NATS servers", "from the bus", "from S3"],
    longestMs: 12_000,
  },
  "S3 lies": { weight: 5, targets: ["s3"], longestMs: 3000, variants: ["a gateway's page", "cut", "altered"] },
  "share unmounted": { weight: 3, targets: ["share"], longestMs: 9000 },
  "damaged state": { weight: 4, targets: AGENTS, longestMs: 1000, variants: ["cut", "garbage"] },
  "changed setting": {
    weight: 4,
    targets: [...AGENTS, "reconciler 1", "reconciler 2"],
    longestMs: 9000,
    variants: Object.keys(SETTING_CHANGES),
  },
  "S3 errors": {
    weight: 6,
    targets: ["s3"],
    longestMs: 3000,
    variants: ["InternalError", "SlowDown", "AccessDenied", "reset"],
  },
  "S3 lost replies": { weight: 6, targets: ["s3"], longestMs: 4000 },
  "S3 stalls": { weight: 5, targets: ["s3"], longestMs: 4000, variants: ["dropped", "late"] },
  "S3 lagging listings": { weight: 5, targets: ["s3"], longestMs: 9000 },
  "full disk": {
    weight: 6,
    targets: NODES.map((node) => `disk ${node}`),
    longestMs: 7000,
    variants: ["full", "below the reserve"],
  },
  "skewed clock": {
    weight: 6,
    targets: SERVICES.map((service) => `clock ${service}`),
    longestMs: 7000,
    variants: [-3 * DAY, -60 * MINUTE, -20_000, 20_000, 10 * MINUTE, 365 * DAY],
  },
  "leader change": { weight: 3, targets: ["leader"], longestMs: 1 },
  "member removal": { weight: 1, targets: NODES.map((node) => `etcd ${node}`), longestMs: 10_000 },
};

const UPHEAVALS = ["etcd wipe", "etcd restore"];
export const isUpheaval = ({ kind }) => UPHEAVALS.includes(kind);

/** The services then start as the last release, and the first round upgrades them. */
export const startsAsRelease = (seed) => seed % 3 === 0;
/** The release is known to break promises under the others. */
const KINDS_IN_A_ROLLOUT = ["kill", "pause", "partition", "bus outage", "S3 errors", "leader change"];

/** What a round is built around: in even seeds, every third has a wipe or a restore. */
function backboneOf(seed, round) {
  const { below } = seeded(`backbone ${seed} ${round}`);
  const fault = (kind, target) => ({ kind, target, atMs: below(ROUND_MS), forMs: below(2000), moment: "Snapshot" });
  if (round === 0 && startsAsRelease(seed)) return SERVICES.map((service) => fault("upgrade", service));
  return seed % 2 === 0 && round % 3 === 1 ? [fault(UPHEAVALS[(seed / 2 + round) % 2], "all members")] : [];
}

/** What a fault has to itself while it lasts. Those of S3 may overlap. */
export function claimsOf({ kind, target }) {
  const members = SERVERS.filter((server) => server.startsWith("etcd"));
  if (kind === "member removal") return members;
  // A restore can keep every member down for longer than a change of leader waits for one.
  if (target === "all members") return [...members, "leader"];
  return target === "bus" ? SERVERS.filter((server) => server.startsWith("nats")) : target === "s3" ? [] : [target];
}

/** The steps that matter last milliseconds, and chance alone would seldom hit one. So a fault may wait for its next. */
function momentsFor({ kind, target }) {
  if (kind === "member removal") return [null];
  const ofAgent = ["Snapshot", "Snapshot", "Defragment", "manifest", "upload", "segment"];
  const ofReconciler = ["tombstone", "deletion", "pin", "Defragment"];
  return /cp-\d/.test(target) ? ofAgent : target.includes("reconciler") ? ofReconciler : [...ofAgent, ...ofReconciler];
}

/** Rounds of overlapping faults. Between two, the system gets to recover, so that each meets work in progress. */
export function planFaults(seed, count) {
  const { below, pick } = seeded(`faults ${seed}`);
  const aims = seeded(`aims ${seed}`);
  const lottery = Object.entries(KINDS).flatMap(([kind, { weight }]) => Array(weight).fill(kind));
  const [rounds, unplayed] = [[], new Set(Object.keys(KINDS))];
  for (let left = count; left > 0; left -= FAULTS_PER_ROUND) {
    const round = backboneOf(seed, rounds.length);
    const isRollout = round[0]?.kind === "upgrade";
    while (round.length < Math.min(left, FAULTS_PER_ROUND)) {
      // The rare kinds come early, so that a short run has them too.
      const kind = pick(unplayed.size > 0 && below(4) > 0 ? [...unplayed] : lottery);
      if (isRollout && !KINDS_IN_A_ROLLOUT.includes(kind)) continue;
      const { targets, longestMs, variants = [null] } = KINDS[kind];
      const fault = {
        kind,
        target: pick(targets),
        variant: pick(variants),
        atMs: below(ROUND_MS),
        forMs: below(longestMs),
        share: pick([0.3, 0.6, 1]),
      };
      const collides = (other) =>
        other.atMs <= fault.atMs + fault.forMs &&
        fault.atMs <= other.atMs + other.forMs &&
        claimsOf(other).some((claim) => claimsOf(fault).includes(claim));
      if (round.some(collides)) continue;
      round.push({ ...fault, moment: aims.pick(momentsFor(fault)) });
      unplayed.delete(kind);
    }
    rounds.push(round.sort((a, b) => a.atMs - b.atMs));
  }
  return rounds;
}
