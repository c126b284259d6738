// Writes the chart's values.schema.json and shapes.json from the table of settings and values.yaml, gives the chart its
// copy of the alert rules, since Helm reads no file outside it, and gives the example bus the chart's accounts.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRequire } from "node:module";
import {
  DESTINATION_KEYS,
  destinationKeys,
  KEYS,
  RECEIVER_KEYS,
  type Setting,
} from "../packages/config/src/settings.ts";
import { chartShapes } from "./chart-shapes.ts";

const CHART = join(import.meta.dirname, "../deploy/helm/etcdward");
const yaml = createRequire(new URL("../packages/config/", import.meta.url))("yaml") as { parse(text: string): object };

const closed = (properties: Record<string, object>) => ({ type: "object", additionalProperties: false, properties });
const port = { type: "integer", minimum: 1, maximum: 65_535 };
const orNull = (schema: object) => ({ ...schema, type: ["object", "null"] });
const strings = (...names: string[]) => Object.fromEntries(names.map((name) => [name, { type: "string" }]));
const TYPES = ["s3", "azure", "directory"] as const;
const NAMES = { pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$", not: { enum: ["s3", "local"] } };

/** Where a default's type does not say enough. */
const NARROWER: Record<string, object> = {
  // Templates compare this one, so the loader's other spellings will not do.
  "config.distribution": { enum: ["none", "k3s", "rke2", "kubeadm", "talos"] },
  "config.cluster": { type: "string" },
  "config.destinations.NAME.type": { enum: TYPES },
  destinations: {
    type: "object",
    additionalProperties: orNull(
      closed({
        ...strings("existingSecret", "agentSecret", "reconcilerSecret", "mountPath"),
        keys: closed(strings(...[...DESTINATION_KEYS].flatMap(([key, { secret }]) => (secret ? key : [])))),
        volume: { type: "object", maxProperties: 1 },
        anyUser: { type: "boolean" },
      }),
    ),
  },
  notifications: {
    type: "object",
    propertyNames: { pattern: NAMES.pattern },
    additionalProperties: orNull({
      ...closed({ existingSecret: { type: "string", minLength: 1 }, key: { type: "string" } }),
      required: ["existingSecret"],
    }),
  },
  "image.pullPolicy": { enum: ["Always", "IfNotPresent", "Never"] },
  "priorityClass.value": { type: "integer", maximum: 1_000_000_000 },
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
function propertiesOf(keys: ReadonlyMap<string, Setting>, path: string) {
  const top: Record<string, object> = {};
  const sections: Record<string, Record<string, object>> = {};
  for (const [key, { kind, secret }] of keys) {
    // Helm would round a secret that YAML reads as a number.
    const type = ["string", ...(secret ? [] : kind.parseItems ? ["array"] : ["number", "boolean"]), "null"];
    const [section = key, name] = key.split(".");
    const place = name === undefined ? top : (sections[section] ??= {});
    place[name ?? key] = NARROWER[`${path}.${key}`] ?? { type };
  }
  for (const [section, properties] of Object.entries(sections)) top[section] = orNull(closed(properties));
  return top;
}

function settingsSchema() {
  const path = "config.destinations.NAME";
  const destination = {
    ...closed(propertiesOf(DESTINATION_KEYS, path)),
    required: ["type"],
    // Each type takes only its own keys.
    allOf: TYPES.map((type) => ({
      if: { properties: { type: { not: { const: type } } } },
      else: { propertyNames: { enum: Object.keys(propertiesOf(destinationKeys(type), path)) } },
    })),
  };
  const destinations = orNull({
    propertyNames: NAMES,
    additionalProperties: orNull(destination),
  });
  const notifications = orNull({
    propertyNames: { pattern: NAMES.pattern },
    additionalProperties: orNull(closed(propertiesOf(RECEIVER_KEYS, "config.notifications.NAME"))),
  });
  return { ...closed({ ...propertiesOf(KEYS, "config"), destinations, notifications }), required: ["distribution"] };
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

/** The chart's own accounts, for a cluster whose name is still to be filled in. */
export function exampleAccounts(): string {
  const args = ["template", CHART, "--set=config.cluster=CLUSTER", "--show-only=templates/nats-config.yaml"];
  const rendered = execFileSync(join(import.meta.dirname, "../.tools/bin/helm"), args, { encoding: "utf8" });
  const { data } = yaml.parse(rendered) as { data: Record<string, string> };
  return `# Written by scripts/chart-schema.ts, from the chart.\n${data["accounts.conf"]}`;
}

if (import.meta.main) {
  const text = JSON.stringify(chartSchema(), null, 2).replace(/\[[^[\]{}]*\]/g, (list) => list.replace(/\s+/g, " "));
  writeFileSync(join(CHART, "values.schema.json"), `${text}\n`);
  writeFileSync(join(CHART, "files/shapes.json"), `${JSON.stringify(chartShapes(), null, 2)}\n`);
  writeFileSync(join(CHART, "../../../examples/bus/accounts.conf"), exampleAccounts());
  copyFileSync(join(CHART, "../../prometheus/alerts.yaml"), join(CHART, "files/alerts.yaml"));
}
