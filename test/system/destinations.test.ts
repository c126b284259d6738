// Several destinations, from one host without services. test/long has the slower cases, and the services.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  azureDestination,
  bucketDestination,
  directoryDestination,
  Host,
  saveOn,
  KEYS,
  merge,
  QUIET,
  startAzurite,
  startEtcd,
  startMinio,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, azurite: startAzurite, members: startEtcd });

const nodeWith = (world, ...settings) =>
  new Host(world, merge(QUIET, { node: "cp-1", etcd: { endpoint: servers.members[0].endpoint } }, ...settings));

/** A node with a bucket and a directory, and with `hasAzure` a container too. */
async function start({ hasAzure = false, ...settings } = {}) {
  const world = testWorld();
  const [s3, nas] = [await bucketDestination(world, servers.store), directoryDestination(world)];
  const azure = hasAzure ? await azureDestination(world, servers.azurite) : undefined;
  const places = { s3: s3.settings, destinations: { ...(azure && { azure: azure.settings }), nas: nas.settings } };
  return { world, s3, azure, nas, places, host: nodeWith(world, places, settings) };
}

test("a save reads etcd once for three destinations, and any one of them is enough", async () => {
  const { world, host, places, s3, azure, nas } = await start({ hasAzure: true });
  const all = { s3, azure, nas };
  const callsBefore = await servers.members[0].snapshotCalls();
  const saved = await host.run("save");
  const { snapshot: name } = saved.results[0];
  expect(await servers.members[0].snapshotCalls()).toBe(callsBefore + 1);
  expect(saved).toMatchObject({ code: 0, results: [{ outcome: "stored", location: `${s3.url}/${name}` }] });
  expect(saved.results[0].copies).toEqual([
    ...Object.entries(all).map(([destination, { url }]) => ({
      destination,
      location: `${url}/${name}`,
      outcome: "stored",
    })),
    { destination: "local", location: `file://${host.snapshotDir}/${name}`, outcome: "stored" },
  ]);

  const rescuer = new Host(world, { cluster: "test", ...places });
  const variables = (prefix, settings) =>
    Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [
        `ETCDWARD_${prefix}_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`,
        value,
      ]),
    );
  const credentials = {
    s3: variables("S3", { endpoint: s3.settings.endpoint, ...KEYS }),
    azure: variables("DESTINATIONS_AZURE", azure.settings),
    nas: {},
  };
  for (const [kept, { url }] of Object.entries(all)) {
    const others = Object.keys(all).filter((each) => each !== kept);
    for (const each of others) all[each].down();
    const [location, bare, env] = [`${url}/${name}`, new Host(world, {}), credentials[kept]];
    const [listed, verified, restored, ...byUrl] = await Promise.all([
      rescuer.run("list"),
      rescuer.run("verify", name),
      rescuer.run("restore", "latest", "--data-dir", world.folder("etcd")),
      bare.run("list", url, env),
      bare.run("verify", location, env),
      bare.run("restore", `${url}/latest`, "--data-dir", world.folder("etcd"), env),
    ]);
    expect(listed).toMatchObject({
      code: 0,
      snapshots: [{ name, sound: true, copies: [{ destination: kept, location }] }],
    });
    expect(listed.warnings.map(({ message }) => message)).toEqual(others.map((each) => expect.stringContaining(each)));
    expect(verified).toMatchObject({ code: 0, ok: true, location });
    expect(restored).toMatchObject({ code: 0, location });
    expect(byUrl).toMatchObject([
      { code: 0, snapshots: [{ name, copies: [{ location }] }] },
      { code: 0, ok: true, location },
      { code: 0, location },
    ]);
    for (const each of others) all[each].up();
  }
});

test("a missing directory is never created, and gets its backlog once it is back", async () => {
  const { host, s3, nas } = await start();
  nas.down();
  const partly = await host.run("save");
  const [{ snapshot: first, copies }] = partly.results;
  expect(partly).toMatchObject({ code: 3, results: [{ outcome: "partly-stored", location: `${s3.url}/${first}` }] });
  expect(copies.map(({ destination, outcome }) => `${destination} ${outcome}`)).toEqual([
    "s3 stored",
    "nas failed",
    "local stored",
  ]);
  expect(partly.stderr).toContain(nas.path);

  const [doctor, copied, pinned, pruned] = await Promise.all([
    host.run("doctor"),
    host.run("copy", "--to", "nas"),
    host.run("pin", first, "--reason", "before the upgrade"),
    host.run("prune"),
  ]);
  const failed = doctor.checks.filter(({ status }) => status === "failed");
  expect(new Set(failed.map(({ destination }) => destination))).toEqual(new Set(["nas"]));
  expect(doctor.checks).toContainEqual(expect.objectContaining({ destination: "s3", status: "ok" }));
  expect([doctor, copied, pinned, pruned].map(({ code }) => code)).toEqual([3, 1, 3, 3]);
  expect(existsSync(nas.path)).toBe(false);

  nas.up();
  s3.proxy.calls.length = 0;
  const second = await saveOn(host, "--series", "second");
  expect(await nas.snapshots()).toEqual([first, second]);
  expect(s3.proxy.calls.filter(({ method, path }) => method === "PUT" && path.includes(first))).toEqual([]);
  expect((await host.run("list", nas.url, "--pinned")).snapshots).toMatchObject([
    { name: first, pin: { reason: "before the upgrade" } },
  ]);
});
