// A process that does one large rebuild from made-up changes of 2 KB, and prints what that cost it.
// node rebuild-load.ts BASE OUTPUT COUNT WORKLOAD [keep-history]
import { monitorEventLoopDelay } from "node:perf_hooks";
import { readRevisions, rebuildDatabase } from "@etcdward/bbolt";

const [base, output, count, workload, keepHistory] = process.argv.slice(2);
const first = (await readRevisions(base)).revision + 1;
const revision = first + Number(count) - 1;
const [VALUE_BYTES, BATCH] = [2000, 500];
const pod = (id) => `/registry/pods/production/checkout-7d9f8b6c5d-${String(id).padStart(9, "0")}`;

const changeAt = {
  /** Every change makes a key. */
  create: (at) => ({ key: pod(at) }),
  update: (at) => ({ key: pod((at * 7919) % 240_000) }),
  /** Each key has a lease of its own, and is deleted at once. */
  churn: (at) => ((at - first) % 2 ? { key: pod(at - 1), deleted: true } : { key: pod(at), lease: at }),
}[workload];

async function* changes() {
  const buffer = Buffer.alloc(BATCH * 2200, "value");
  for (let next = first; next <= revision;) {
    const batch = { changes: [], leases: [] };
    let end = 0;
    const field = (tag, value) => {
      for (buffer[end++] = tag; value >= 128; value = Math.floor(value / 128)) buffer[end++] = (value % 128) | 128;
      buffer[end++] = value;
    };
    for (; batch.changes.length < BATCH && next <= revision; next++) {
      const [{ key, lease, deleted = false }, start] = [changeAt(next), end];
      if (!deleted) field(0x0a, key.length);
      end += buffer.write(key, end, "latin1");
      if (!deleted) {
        field(0x10, next);
        field(0x18, next);
        field(0x20, 1);
        field(0x2a, VALUE_BYTES);
        end += VALUE_BYTES;
      }
      if (lease) field(0x30, lease);
      if (lease) batch.leases.push([BigInt(lease), 3660]);
      batch.changes.push({ revision: next, deleted, bytes: buffer.subarray(start, end) });
    }
    yield batch;
  }
}

const delay = monitorEventLoopDelay();
delay.enable();
const before = process.cpuUsage();
const compactAt = keepHistory ? undefined : revision;
await rebuildDatabase({ base, output, revision, compactAt, changes }, new AbortController().signal);
const { user, system } = process.cpuUsage(before);
const cost = { cpuSeconds: (user + system) / 1e6, peakMiB: process.resourceUsage().maxRSS / 1024 };
console.log(JSON.stringify({ ...cost, longestStallMs: delay.max / 1e6 }));
