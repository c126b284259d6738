import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ProbesOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { ETCDWARD } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("a real etcd answers the probes that --fix gives", async () => {
  const world = testWorld();
  const url = async () => `http://127.0.0.1:${await world.port()}`;
  const client = await url();
  const container = {
    name: "etcd",
    image: `etcd:v${/\d+\.\d+\.\d+/.exec(await world.must("etcd", ["--version"]))[0]}`,
    command: [
      "etcd",
      `--data-dir=${world.folder("data")}`,
      `--listen-client-urls=${client}`,
      `--advertise-client-urls=${client}`,
      `--listen-peer-urls=${await url()}`,
    ],
    livenessProbe: { exec: { command: ["sh", "-ec", "etcdctl get /registry --prefix --keys-only"] } },
  };
  const file = join(world.dir, "etcd.yaml");
  const text = stringify({ kind: "Pod", spec: { hostNetwork: true, containers: [container] } });
  const probes = (...args) => world.run(ETCDWARD, ["probes", ...args], { ETCDWARD_CONFIG: "/no/such/file" });
  expect((await probes(file)).code).toBe(2);
  writeFileSync(file, "#".repeat(2 ** 21 + 1));
  expect(await probes(file)).toMatchObject({ code: 2, stderr: expect.stringContaining("2 MiB") });
  writeFileSync(file, text);

  const checked = await probes(file, "--json");
  expect([checked.code, ProbesOutput.parse(JSON.parse(checked.stdout)).findings[0].reason]).toEqual([
    3,
    "ProbeListsKeys",
  ]);
  const fixed = await probes(file, "--fix");
  expect(fixed).toMatchObject({ code: 3, stderr: expect.stringContaining("ProbeListsKeys (fixed)") });
  expect(readFileSync(file, "utf8")).toBe(text);

  // The machine's own 2381 may be taken.
  const moved = fixed.stdout.replace(/\b2381\b/g, String(await world.port()));
  writeFileSync(file, moved);
  const piped = await world.run("/bin/sh", ["-c", '"$0" probes - --fix <"$1"', ETCDWARD, file]);
  expect(piped).toEqual({ code: 0, stdout: moved, stderr: "" });

  const [{ command, livenessProbe, readinessProbe, startupProbe }] = parse(moved).spec.containers;
  const etcd = world.start("etcd", command.slice(1));
  for (const { host, port, path } of [startupProbe, livenessProbe, readinessProbe].map(({ httpGet }) => httpGet)) {
    await etcd.until(`it passed ${path}`, async () => (await fetch(`http://${host}:${port}${path}`)).ok);
  }
});
