// How long the CLI takes to say something, against Node doing nothing.
import { ETCDWARD } from "../harness/index.ts";
import { interleave, measure, median, printTable, target } from "./measuring.ts";

/** A start is short and noisy, so it gets more runs than a save. */
const STARTS_PER_RUN = 6;

export async function benchStart(world, { runs }) {
  const samples = await interleave(
    {
      "`node -e 0`": () => measure(world, "exec node -e 0"),
      "`etcdward --help`": () => measure(world, `exec ${ETCDWARD} --help`),
    },
    runs * STARTS_PER_RUN,
  );
  console.log(`medians of ${runs * STARTS_PER_RUN} interleaved runs`);
  const rows = Object.entries(samples).map(([name, each]) => ({
    name,
    wallMs: 1000 * median(each.map(({ wall }) => wall)),
    peakMiB: median(each.map(({ peakMiB }) => peakMiB)),
  }));
  printTable(
    ["Command", "Wall ms", "Peak MiB"],
    rows.map(({ name, wallMs, peakMiB }) => [name, wallMs.toFixed(0), peakMiB.toFixed(0)]),
  );
  const [bare, help] = rows;
  target("--help against a bare Node start", help.wallMs / bare.wallMs, 2);
}
