import { CatalogReader, connectBus, Inventory } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import { plainCopy } from "@etcdward/contracts";
import { Kvm } from "@nats-io/kv";
import { expect, test } from "vitest";
import { Host, startNats } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const READS = 1500;

test("a record that is rewritten while the inventory is being read is not missed", async () => {
  const world = testWorld();
  const host = new Host(world, { nats: { servers: [(await startNats(world)).url] } });
  const { config } = await loadConfig({ file: host.configFile, env: {} });
  await using writing = await connectBus(config, "writer");
  await using reading = await connectBus(config, "reader");
  await new Kvm(writing.streams).create(writing.names.inventoryBucket, { history: 1 });
  const inventory = new Inventory(writing);
  const storedAt = new Date().toISOString();
  const copies = ["a", "b"].map((name) =>
    plainCopy({
      name,
      holder: null,
      location: `s3://backups/${name}`,
      size: 0,
      storedAt,
      manifest: null,
    }),
  );
  for (const copy of copies) await inventory.add(copy);

  const seen = new Set();
  for (let read = 0; read < READS; read++) {
    // A burst of writes that ends somewhere within the read.
    const rewrite = async () => {
      for (let write = 0; write <= read % 5; write++) await inventory.amend(copies[write % 2], { size: read });
    };
    const [listed] = await Promise.all([new CatalogReader(reading).copies(new AbortController().signal), rewrite()]);
    seen.add(String(listed.map(({ name }) => name).sort()));
  }
  expect(seen).toEqual(new Set(["a,b"]));
});
