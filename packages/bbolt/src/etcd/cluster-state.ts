// What etcd keeps beside its keys: members, alarms, the cluster's version, authentication and compaction.
import type { Bucket, Entry } from "../file/bucket.ts";
import { parseRevision } from "./records.ts";

export interface StoredMember {
  id: string;
  name: string;
  peerUrls: string[];
  learner: boolean;
}

export interface StoredAlarm {
  memberId: string;
  alarm: string;
}

const MAX_ENTRIES = 512;
const MAX_VALUE_BYTES = 16 * 1024;
const ALARM_TAG = { memberId: 0x08, type: 0x10 };
const ALARM_NAMES = [undefined, "NOSPACE", "CORRUPT"];

function smallValue(entry: Entry): Buffer {
  if (entry.isBucket || entry.valueSize > MAX_VALUE_BYTES) throw entry.damaged("an oversized record of the cluster");
  return entry.read();
}

function fewEntries(root: Bucket, name: string): Entry[] {
  const entries: Entry[] = [];
  for (const entry of root.bucket(name)?.entries() ?? []) {
    if (entries.push(entry) > MAX_ENTRIES) throw entry.damaged(`more than ${MAX_ENTRIES} entries of "${name}"`);
  }
  return entries;
}

function parseObject(text: string): Partial<Record<string, unknown>> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    // The parser's error quotes its input, so it goes no further.
    return undefined;
  }
}

export function readMembers(root: Bucket): StoredMember[] {
  return fewEntries(root, "members").map((entry) => {
    // The key is the id in hex. The id in the JSON would lose digits as a number.
    const id = entry.key.toString();
    const member = parseObject(smallValue(entry).toString());
    const [name, urls] = [member?.name ?? "", member?.peerURLs ?? []];
    const hasUrls = Array.isArray(urls) && urls.every((url) => typeof url === "string");
    if (!member || !/^[0-9a-f]{1,16}$/.test(id) || typeof name !== "string" || !hasUrls) {
      throw entry.damaged("a malformed member");
    }
    return { id, name, peerUrls: urls, learner: member.isLearner === true };
  });
}

/** Each key is a protobuf AlarmMember, and has no value. */
export function readAlarms(root: Bucket): StoredAlarm[] {
  return fewEntries(root, "alarm").flatMap((entry) => {
    let at = 0;
    const take = (tag: number) => {
      if (entry.key[at] !== tag) return 0n;
      at++;
      for (let value = 0n, shift = 0n; shift < 64n && at < entry.key.length; shift += 7n) {
        const byte = entry.key.readUInt8(at++);
        value |= BigInt(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
      }
      throw entry.damaged("a malformed alarm");
    };
    const [memberId, type] = [take(ALARM_TAG.memberId), take(ALARM_TAG.type)];
    if (at !== entry.key.length) throw entry.damaged("a malformed alarm");
    const alarm = ALARM_NAMES[Number(type)];
    return alarm ? [{ memberId: memberId.toString(16), alarm }] : [];
  });
}

export function readClusterVersion(root: Bucket): string | null {
  const entry = root.bucket("cluster")?.get("clusterVersion");
  if (!entry) return null;
  const version = smallValue(entry).toString();
  if (!/^\d+\.\d+\.\d+[\w.+-]*$/.test(version)) throw entry.damaged("a malformed cluster version");
  return version;
}

export function readAuthEnabled(root: Bucket): boolean {
  const entry = root.bucket("auth")?.get("authEnabled");
  return entry !== undefined && smallValue(entry)[0] === 1;
}

/** A compaction that was only scheduled counts too, because etcd resumes it as it starts. */
export function readCompactedRevision(root: Bucket): number {
  const revisions = ["finishedCompactRev", "scheduledCompactRev"].map((name) => {
    const entry = root.bucket("meta")?.get(name);
    if (!entry) return 0;
    const revision = parseRevision(smallValue(entry));
    if (revision === undefined) throw entry.damaged("a malformed compaction revision");
    return revision;
  });
  return Math.max(...revisions);
}
