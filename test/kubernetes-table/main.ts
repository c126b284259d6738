// Writes packages/objects/src/encoding/kubernetes.json from the kube-apiserver in .tools/bin: its structs from the
// binary, and the names of its kinds from a run with every API switched on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { program, ROOT, startApiServer, startEtcd, World } from "../harness/index.ts";
import { readGoTypes } from "./go-types.ts";

await using world = new World();
const api = await startApiServer(world, await startEtcd(world), { everyApi: true });
const { groups } = await api.call("GET", "/apis");
// Each group lists its preferred version first.
const apiVersions = ["v1", ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
const kinds = new Map();
for (const apiVersion of apiVersions) {
  const { resources } = await api.call("GET", `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}`);
  for (const { name: plural, kind, namespaced, shortNames, categories, verbs } of resources) {
    // Only what can be watched is stored. Events are stored once, in the core group.
    const isStored = verbs.includes("watch") && !plural.includes("/");
    if (isStored && !kinds.has(plural))
      kinds.set(plural, { apiVersion, kind, plural, namespaced, shortNames, categories });
  }
}

const { gitVersion } = await api.call("GET", "/version");
const types = Object.entries(readGoTypes(program("kube-apiserver")));
const lines = (rows) => `\n  ${rows.join(",\n  ")}\n`;
writeFileSync(
  join(ROOT, "packages/objects/src/encoding/kubernetes.json"),
  `{"version": "${/\d+\.\d+/.exec(gitVersion)[0]}", "kinds": [${lines([...kinds.values()].map((kind) => JSON.stringify(kind)))}], "types": {${lines(types.map(([name, fields]) => `"${name}": ${JSON.stringify(fields)}`))}}}\n`,
);
console.log(`Kubernetes ${gitVersion}: ${kinds.size} kinds, ${types.length} types`);
