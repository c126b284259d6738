// `get` against a real kube-apiserver's own answers, for every kind that it stores.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { startControlPlane, until, WIDGETS } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const SAMPLES = parseAllDocuments(readFileSync(join(import.meta.dirname, "every-kind.yaml"), "utf8")).map((each) =>
  each.toJS(),
);

/** Each stored resource once, in the version that the server prefers. */
async function resourcesOf(api) {
  const { groups } = await api.call("GET", "/apis");
  const roots = [
    "/api/v1",
    ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => `/apis/${groupVersion}`)),
  ];
  const found = new Map();
  for (const root of roots) {
    const { groupVersion: apiVersion, resources } = await api.call("GET", root);
    for (const { name, kind, verbs, namespaced } of resources)
      if (verbs.includes("watch") && !name.includes("/") && !found.has(kind))
        found.set(kind, { root, apiVersion, name, kind, namespaced });
  }
  return found;
}

test.for([{ everyApi: false }, { everyApi: true }])(
  "get equals the server's answer for every kind, with %o",
  { timeout: 300_000 },
  async (options) => {
    const { api, apply, host, save, kubectl } = await startControlPlane(testWorld(), options);
    const controllers = api.startControllers();
    await apply(WIDGETS);
    await kubectl("wait", "--for=condition=Established", "crd/widgets.example.com");
    await until("the controllers", () => api.call("GET", "/api/v1/namespaces/default/serviceaccounts/default"));
    const resources = await until("Widgets", async () =>
      ((found) => found.has("Widget") && found)(await resourcesOf(api)),
    );
    for (const sample of SAMPLES.filter(({ kind }) => resources.has(kind))) {
      const { root, name, namespaced, apiVersion } = resources.get(sample.kind);
      await api.call("POST", `${root}${namespaced ? "/namespaces/default" : ""}/${name}`, {
        apiVersion,
        metadata: { name: "sample" },
        ...sample,
      });
    }
    await until(
      "a Deployment's Pods",
      async () => (await api.call("GET", "/api/v1/pods?labelSelector=pod-template-hash")).items.length > 0,
    );
    await controllers.stop("SIGKILL");

    const snapshot = await save();
    const { code, items, stderr } = await host.run("get", snapshot, "--show-secrets");
    expect([code, stderr]).toEqual([0, ""]);
    const { metadata } = await host.run("get", snapshot, "ns");
    const idOf = ({ kind, metadata: { namespace, name } }) => `${kind} ${namespace} ${name}`;
    const ours = new Map(items.map((each) => [idOf(each), each]));
    let compared = 0;
    for (const { root, name, kind, apiVersion } of resources.values()) {
      const list = await api.call(
        "GET",
        `${root}/${name}?resourceVersion=${metadata.resourceVersion}&resourceVersionMatch=Exact`,
      );
      expect.soft(list.items.length, `no ${kind} was created`).toBeGreaterThan(0);
      for (const item of list.items.map((each) => ({ ...each, kind, apiVersion })))
        expect.soft(ours.get(idOf(item)), idOf(item)).toEqual(item);
      compared += list.items.length;
    }
    expect(items).toHaveLength(compared);
    console.log(`${compared} objects of ${resources.size} kinds`);
  },
);
