// What a second destination adds to a save.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ETCDWARD, Host, merge, startAzurite } from "../harness/index.ts";
import { interleave, measure, median, printTable, target } from "./measuring.ts";

const digestOf = (path) => hash("sha256", readFileSync(path));

/** Takes the one snapshot out of a bucket or container, and gives its digest. */
const takeFrom = (bucket) => async (name) => {
  const path = await bucket.download(name);
  const digest = digestOf(path);
  rmSync(dirname(path), { recursive: true });
  await bucket.remove(name);
  return digest;
};

export async function compareDestinations(world, { member, store, host, out, tidy }, runs) {
  const [first, second, container] = [
    await store.newBucket(),
    await store.newBucket(),
    await (await startAzurite(world)).newContainer(),
  ];
  const path = world.folder("share");
  async function takeFromShare(name) {
    const digest = digestOf(join(path, name));
    rmSync(join(path, name));
    return digest;
  }
  const saveTo = (other = undefined, takeOther = undefined, snapshot = {}) => {
    const settings = merge(host.settings, { s3: first.settings, snapshot }, other && { destinations: { other } });
    const { configFile } = new Host(world, settings);
    return async () => {
      const before = await member.snapshotCalls();
      const sample = await measure(world, `exec ${ETCDWARD} save --config ${configFile}`);
      const [name, ...more] = readdirSync(out);
      assert.deepEqual(more, [], "a save left several files");
      for (const take of [takeFrom(first), ...(takeOther ? [takeOther] : [])])
        assert.equal(await take(name), digestOf(join(out, name)), "a copy differs from the local file");
      await tidy();
      return { ...sample, reads: (await member.snapshotCalls()) - before };
    };
  };
  const samples = await interleave(
    {
      S3: saveTo(),
      "S3 and a directory": saveTo({ type: "directory", path }, takeFromShare),
      "S3 and S3": saveTo({ type: "s3", ...second.settings }, takeFrom(second)),
      "S3 and Azure": saveTo(container.settings, takeFrom(container)),
      // The uploads' buffers fill only with a large file.
      "S3 and Azure, uncompressed": saveTo(container.settings, takeFrom(container), { compression: "none" }),
    },
    runs,
  );

  const of = (each, field) => each.map((sample) => sample[field]);
  printTable(
    ["`etcdward save` to", "Wall s", "CPU s", "Peak MiB", "Snapshot calls"],
    Object.entries(samples).map(([name, each]) => [
      name,
      median(of(each, "wall")).toFixed(2),
      median(of(each, "cpu")).toFixed(2),
      Math.max(...of(each, "peakMiB")).toFixed(0),
      Math.max(...of(each, "reads")),
    ]),
  );
  const all = Object.values(samples).flat();
  assert.ok(!of(all, "reads").includes(0), "etcd's metrics did not count a save");
  console.log("Each save wrote one file, and every copy had that file's bytes.");
  target("Snapshot calls in one save, as etcd counts them", Math.max(...of(all, "reads")), 1);
  target("highest peak memory with two destinations", Math.max(...of(all, "peakMiB")), 200, " MiB");
}
