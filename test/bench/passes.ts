// The reconciler's memory over 100 passes on 10,000 objects.
import { Host, merge, QUIET, startNats, startSyntheticS3 } from "../harness/index.ts";
import { printTable, target } from "./measuring.ts";

export async function benchPasses(world) {
  // Each snapshot is two objects.
  const [store, nats] = await Promise.all([startSyntheticS3(world, 5000), startNats(world)]);
  const settings = {
    nats: { servers: [nats.url] },
    s3: store.settings,
    retention: { keep: "all" },
    reconcile: { interval: "10ms" },
  };
  const reconciler = await new Host(world, merge(QUIET, settings)).serve("reconciler");
  const resident = [];
  for (let passes = 10; passes <= 100; passes += 10) {
    await reconciler.until(
      `${passes} passes`,
      async () => (await reconciler.metric('reconcile_duration_seconds_count{result="ok"}')) >= passes,
    );
    resident.push((await reconciler.metric("process_resident_memory_bytes")) / 2 ** 20);
  }
  printTable(
    ["After pass", ...resident.map((_, index) => 10 * (index + 1))],
    [["Resident MiB", ...resident.map((each) => each.toFixed(0))]],
  );
  target(
    "highest of the second half against the first",
    Math.max(...resident.slice(5)) / Math.max(...resident.slice(0, 5)),
    1.1,
  );
  target("reads of each manifest", store.reads / 5000, 1);
}
