import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { KEYS } from "../harness/index.ts";

export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length * percent) / 100)];

export const median = (values) => percentile(values, 50);

/** A size that the kernel keeps for a process: VmRSS is the resident one, and VmHWM its peak. */
export const memoryMiB = (pid, field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

/** The unit of /proc/PID/stat, which Linux fixes for user space. */
const TICK_MS = 10;

export function cpuMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * TICK_MS;
}

/** Runs a shell command under GNU time. The peak is that of its largest single process. */
export async function measure(world, command, env = {}) {
  const report = join(world.dir, "time.txt");
  const startedAt = performance.now();
  await world.must("time", ["-o", report, "-f", "%U %S %M", "sh", "-c", command], env);
  const wall = (performance.now() - startedAt) / 1000;
  const [user, system, peakKiB] = readFileSync(report, "utf8").trim().split(" ").map(Number);
  return { wall, cpu: user + system, peakMiB: peakKiB / 1024 };
}

/** One warm-up round, then `runs` rounds in rotating order, so that drift falls on every contender alike. */
export async function interleave(contenders, runs) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= runs; round++) {
    for (const name of names.map((_, index) => names[(index + round) % names.length])) {
      const sample = await contenders[name]();
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}

export function printTable(headings, rows) {
  console.log(
    ["", ...[headings, headings.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`), ""].join("\n"),
  );
}

/** Prints a target with its figure. A miss fails the run. */
export function target(what, figure, limit, unit = "") {
  console.log(
    `${figure <= limit ? "met   " : "MISSED"}  ${what}: ${figure.toFixed(2)}${unit} (at most ${limit}${unit})`,
  );
  if (figure > limit) process.exitCode = 1;
}

export const machine = () => `${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`;

/** The environment that gives rclone a remote named `store`. */
export function rcloneRemote({ endpoint }) {
  const remote = {
    TYPE: "s3",
    PROVIDER: "Minio",
    ENDPOINT: endpoint,
    ACCESS_KEY_ID: KEYS.accessKey,
    SECRET_ACCESS_KEY: KEYS.secretKey,
  };
  return Object.fromEntries(Object.entries(remote).map(([key, value]) => [`RCLONE_CONFIG_STORE_${key}`, value]));
}
