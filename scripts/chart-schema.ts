// Writes the chart's values.schema.json from the table of settings and values.yaml. Run it after changing either.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRequire } from "node:module";
import { KEYS } from "../packages/config/src/settings.ts";

const CHART = join(import.meta.dirname, "../deploy/helm/etcdward");
const yaml = createRequire(new URL("../packages/config/", import.meta.url))("yaml") as { parse(text: string): object };

const closed = (properties: Record<string, object>) => ({ type: "object", additionalProperties: false, properties });
const port = { type: "integer", minimum: 1, maximum: 65_535 };

/** Where a default's type does not say enough. */
const NARROWER: Record<string, object> = {
  // Templates compare this one, so the loader's other spellings will not do.
  "config.distribution": { enum: ["none", "k3s", "rke2", "kubeadm"] },
  "config.cluster": { type: "string" },
  "image.pullPolicy": { enum: ["Always", "IfNotPresent", "Never"] },
  "agent.port": port,
  "reconciler.port": port,
  "health.port": port,
  "nats.replicas": { enum: [1, 3] },
  "nats.auth.kind": { enum: ["password", "creds"] },
  "nats.auth.prefix": { type: "string", pattern: "^([a-z][a-z0-9-]*)?$" },
  "nats.storage.kind": { enum: ["hostPath", "claim", "emptyDir"] },
  "nats.subscriberConsumers": {
    type: "array",
    items: { type: "string", pattern: "^[A-Za-z][A-Za-z0-9_-]*$", not: { const: "etcdward-reconciler" } },
  },
};
/** Kubernetes's own structures, which the API server checks. */
const OPEN = /\.(resources|securityContext|podSecurityContext)$/;

/** Only names and shapes: the loader judges values, in every spelling that it takes. */
function settingsSchema() {
  const top: Record<string, object> = {};
  const sections: Record<string, Record<string, object>> = {};
  for (const [key, { kind, secret }] of KEYS) {
    // Helm would round a secret that YAML reads as a number.
    const type = ["string", ...(secret ? [] : kind.parseItems ? ["array"] : ["number", "boolean"]), "null"];
    const [section = key, name] = key.split(".");
    const place = name === undefined ? top : (sections[section] ??= {});
    place[name ?? key] = NARROWER[`config.${key}`] ?? { type };
  }
  for (const [section, properties] of Object.entries(sections))
    top[section] = { ...closed(properties), type: ["object", "null"] };
  return { ...closed(top), required: ["distribution"] };
}

function schemaOf(value: unknown, path: string): object {
  if (path === "config") return settingsSchema();
  if (NARROWER[path]) return NARROWER[path];
  if (Array.isArray(value)) return { type: "array" };
  if (typeof value !== "object") return { type: typeof value === "number" ? "integer" : typeof value };
  const entries = Object.entries(value ?? {});
  if (entries.length === 0 || OPEN.test(path)) return { type: "object" };
  return closed(Object.fromEntries(entries.map(([key, each]) => [key, schemaOf(each, path ? `${path}.${key}` : key)])));
}

export function chartSchema() {
  // Helm adds `global` to a chart that is another's dependency.
  const defaults = { ...yaml.parse(readFileSync(join(CHART, "values.yaml"), "utf8")), global: {} };
  return { $schema: "http://json-schema.org/draft-07/schema#", ...schemaOf(defaults, "") };
}

if (import.meta.main) {
  const text = JSON.stringify(chartSchema(), null, 2).replace(/\[[^[\]{}]*\]/g, (list) => list.replace(/\s+/g, " "));
  writeFileSync(join(CHART, "values.schema.json"), `${text}\n`);
}
