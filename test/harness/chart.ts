// Renders the Helm chart, and does the kubelet's part: turning a pod's volume and variables into files and values.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { ROOT } from "./world.ts";

export const CHART = join(ROOT, "deploy/helm/etcdward");

/** The release is `etcdward` in the namespace `backup`. `secrets` are those that the user would have made. */
export async function renderChart(world, values, { example = "", secrets = {} } = {}) {
  const file = join(world.folder("values"), "values.json");
  writeFileSync(file, JSON.stringify(values));
  const files = [...(example ? [join(CHART, "examples", example)] : []), file].map((path) => `--values=${path}`);
  const text = await world.must("helm", ["template", "etcdward", CHART, "--namespace=backup", ...files]);
  const objects = parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);
  const all = (kind) => objects.filter((object) => object.kind === kind);
  const named = (kind, name) => all(kind).find(({ metadata }) => metadata.name === name);
  // Rendered without a cluster, the bus's Secret is empty, and a Job fills in the keys that end its command.
  const madeByJob = (key) => all("Job")[0].spec.template.spec.containers[0].command.includes(key) && `1-of-${key}`;
  const secret = (name, key) =>
    secrets[name]?.[key] ??
    (named("Secret", name).data ? Buffer.from(named("Secret", name).data[key], "base64").toString() : madeByJob(key));
  const template = (role) =>
    objects.find(({ metadata, spec }) => spec?.template && metadata.name === `etcdward-${role}`)?.spec.template;
  const pod = (role) => template(role)?.spec;

  function variables(role, field) {
    const found = {};
    for (const { name, value, valueFrom } of pod(role).containers[0].env) {
      const from = valueFrom?.secretKeyRef;
      found[name] =
        value?.replace(/\$\((\w+)\)/g, (_, other) => found[other]) ?? (from ? secret(from.name, from.key) : field);
    }
    return found;
  }

  /** Writes the pod's `config` volume to a new folder, with the paths in it moved there. */
  function mountConfig(role) {
    const folder = world.folder(role);
    const { mountPath } = pod(role).containers[0].volumeMounts.find(({ name }) => name === "config");
    for (const source of pod(role).volumes.find(({ name }) => name === "config").projected.sources) {
      const { name, items } = source.configMap ?? source.secret;
      const data = named(source.secret ? "Secret" : "ConfigMap", name)?.data;
      for (const { key, path } of items ?? Object.keys(data).map((each) => ({ key: each, path: each })))
        writeFileSync(join(folder, path), source.secret ? secret(name, key) : data[key].replaceAll(mountPath, folder));
    }
    return folder;
  }

  return { objects, all, named, secret, template, pod, variables, mountConfig };
}

/** A real server on the chart's own nats.conf, followed by `extra`. `as(user)` is a configuration's `nats` section. */
export async function startChartBus(world, { cluster, binary = "nats-server", extra = "" }) {
  const chart = await renderChart(world, {
    config: { cluster },
    nats: { subscriberConsumers: ["audit", "spare", "subscriber"] },
  });
  const folder = chart.mountConfig("nats");
  const file = join(folder, "nats.conf");
  const [port, monitor] = [await world.port(), await world.port()];
  const onLoopback = readFileSync(file, "utf8")
    .replace("port: 4222", `listen: "127.0.0.1:${port}"`)
    .replace("http_port: 8222", `http: "127.0.0.1:${monitor}"`)
    .replace('"/data"', JSON.stringify(world.folder("data")));
  writeFileSync(file, `${onLoopback}\n${extra}`);
  const server = world.start(binary, ["--config", file], chart.variables("nats", "nats-0"));
  await server.until("it was ready", () => server.stderr.includes("Server is ready"));
  const servers = [`nats://127.0.0.1:${port}`];
  return { server, folder, servers, as: (user) => ({ servers, user, password: chart.secret("etcdward-bus", user) }) };
}
