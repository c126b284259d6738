// Where k3s uploads to, as etcdward's s3 settings.
import { type Layer, readSmallFile } from "@etcdward/config";
import { parseDuration } from "@etcdward/contracts";
import { OPTIONS, Settings } from "./k3s-options.ts";

const AWS = "s3.amazonaws.com";
const DEFAULTS: Record<string, string> = { "etcd-s3-endpoint": AWS, "etcd-s3-region": "us-east-1" };
const ADDRESSING: Record<string, string> = { auto: "auto", path: "path", dns: "virtual-host" };
const AS_THEY_ARE = {
  bucket: "bucket",
  folder: "folder",
  region: "region",
  proxy: "proxy",
  "access-key": "accessKey",
  "secret-key": "secretKey",
  "session-token": "sessionToken",
};

/** The first setting that makes k3s ignore its Secret. */
function overruleOf(settings: Settings): string | undefined {
  return [...OPTIONS].find(([name, option]) => {
    const text = settings.text(name);
    if (!name.startsWith("etcd-s3-") || text === undefined || /(config-secret|retention)$/.test(name)) return false;
    return option.switch
      ? settings.isOn(name)
      : name.endsWith("timeout")
        ? parseDuration(text) !== 300_000
        : text !== DEFAULTS[name];
  })?.[0];
}

export type Store =
  | { kind: "off" }
  | { kind: "no-secret"; secret: string }
  | { kind: "on"; settings: Settings; warning?: string };

/** The settings or the Secret, never a mixture, as k3s has it. */
export async function chooseStore(
  settings: Settings,
  kubeconfig: string | undefined,
  signal: AbortSignal,
): Promise<Store> {
  if (!settings.isOn("etcd-s3")) return { kind: "off" };
  const secret = settings.text("etcd-s3-config-secret");
  if (!secret) return { kind: "on", settings };
  const overrule = overruleOf(settings);
  if (overrule)
    return {
      kind: "on",
      settings,
      warning: `the Secret ${secret} is ignored, because ${settings.source(overrule)} sets ${overrule}`,
    };
  const stored = await new (await import("./cluster-objects.ts")).ClusterObjects(kubeconfig).s3Secret(secret, signal);
  const retention = [...settings.entries].filter(([name]) => name === "etcd-s3-retention");
  return stored
    ? { kind: "on", settings: new Settings(new Map([...stored.entries, ...retention])) }
    : { kind: "no-secret", secret };
}

const isCertificate = (text: string) => text.includes("CERTIFICATE-----");

export function s3LayerOf(settings: Settings): Layer {
  const layer: Layer = new Map();
  const set = (key: string, name: string, convert: (text: string) => string | undefined = (text) => text) => {
    const text = settings.text(`etcd-s3-${name}`);
    const value = text && convert(text);
    if (value) layer.set(`s3.${key}`, { value, source: settings.source(`etcd-s3-${name}`) });
  };
  for (const [name, key] of Object.entries(AS_THEY_ARE)) set(key, name);
  set("skipTlsVerify", "skip-ssl-verify", () => String(settings.isOn("etcd-s3-skip-ssl-verify")));
  set("idleTimeout", "timeout", (text) => (parseDuration(text) === 0 ? "24h" : text));
  set("addressing", "bucket-lookup-type", (text) => {
    const addressing = Object.hasOwn(ADDRESSING, text.toLowerCase()) && ADDRESSING[text.toLowerCase()];
    if (!addressing) throw settings.refuse("etcd-s3-bucket-lookup-type", "must be auto, dns or path");
    return addressing;
  });

  const endpoint = settings.text("etcd-s3-endpoint") ?? AWS;
  const insecure = settings.isOn("etcd-s3-insecure");
  // Without an endpoint, the SDK finds the bucket's own region.
  if (endpoint !== AWS || insecure) {
    const value = endpoint.includes("://") ? endpoint : `${insecure ? "http" : "https"}://${endpoint}`;
    layer.set("s3.endpoint", { value, source: settings.source("etcd-s3-endpoint") });
  }

  const items =
    layer.get("s3.skipTlsVerify")?.value === "true"
      ? []
      : (settings.text("etcd-s3-endpoint-ca")?.trim().split(/\s+/) ?? []);
  const inline = items.map((item) => Buffer.from(item, "base64").toString());
  if (items.length === 1 && !inline.some(isCertificate)) set("caFile", "endpoint-ca");
  else if (items.length > 0) {
    const pems = () =>
      items.map((item, index) =>
        isCertificate(inline[index] ?? "") ? inline[index] : readSmallFile(item, "etcd-s3-endpoint-ca"),
      );
    set("caData", "endpoint-ca", () => pems().join("\n"));
  }
  return layer;
}
