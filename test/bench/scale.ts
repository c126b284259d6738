// `etcdward save` of one database, before and after it has grown tenfold.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { quickFiller } from "./kubernetes-data.ts";
import { interleave, measure, printTable, target } from "./measuring.ts";
import { stageSaves } from "./save-stage.ts";

export async function benchScale(world, { sizeMb, tls }) {
  const { member, out, etcdward, tidy } = await stageSaves(world, { tls });
  const growTo = quickFiller(member);
  const save = async () => {
    const sample = await measure(world, etcdward);
    const storedBytes = statSync(join(out, readdirSync(out)[0])).size;
    await tidy();
    return { ...sample, storedBytes };
  };
  const measureAt = async (megabytes, runs) => {
    const { bytes } = await growTo(megabytes);
    await tidy();
    const samples = (await interleave({ save }, runs)).save;
    // The median of two would be the slower one.
    const mean = (field) => samples.reduce((sum, sample) => sum + sample[field], 0) / runs;
    const peakMiB = Math.max(...samples.map((sample) => sample.peakMiB));
    return { bytes, runs, wall: mean("wall"), cpu: mean("cpu"), peakMiB, storedBytes: mean("storedBytes") };
  };
  const small = await measureAt(sizeMb, 3);
  const large = await measureAt(10 * sizeMb, 2);

  printTable(
    ["Database MB", "Runs", "Mean wall s", "Mean CPU s", "Peak MiB", "Stored MB"],
    [small, large].map(({ bytes, runs, wall, cpu, peakMiB, storedBytes }) => [
      (bytes / 1e6).toFixed(0),
      runs,
      wall.toFixed(2),
      cpu.toFixed(2),
      peakMiB.toFixed(0),
      (storedBytes / 1e6).toFixed(0),
    ]),
  );
  target("growth of time against growth of size", large.wall / small.wall / (large.bytes / small.bytes), 1);
  target("growth of peak memory", large.peakMiB / small.peakMiB, 1.1);
}
