// Where etcd listens, and whether kubelet gets there.
import type { Settings } from "./settings.ts";

export const METRICS_FLAG = "listen-metrics-urls";

export interface Listener {
  flag: string;
  url: string;
  host: string;
  port: number;
  tls: boolean;
  needsClientCertificate: boolean;
  servesHealth: boolean;
}

export interface Listeners {
  known: Listener[];
  /** The flags whose URLs the manifest does not show in full. */
  hidden: string[];
}

export const isLoopback = (host: string) => /^(?:localhost|127\.[\d.]+|::1)$/.test(host);
const isWildcard = (host: string) => ["", "0.0.0.0", "::"].includes(host);

export function readListeners(settings: Settings, image: string): Listeners {
  const isSet = (flag: string) => !/^(?:|false|f|0|\$.*)$/i.test(settings.get(flag)?.value ?? "");
  // Bitnami's entrypoint has defaults of its own.
  const defaultHost = image.includes("bitnami") ? "0.0.0.0" : "localhost";
  const defaults = {
    [METRICS_FLAG]: "",
    "listen-client-http-urls": "",
    "listen-client-urls": `http://${defaultHost}:2379`,
    "listen-peer-urls": `http://${defaultHost}:2380`,
  };
  const listeners: Listeners = { known: [], hidden: [] };
  for (const [flag, fallback] of Object.entries(defaults)) {
    const setting = settings.get(flag);
    if (setting && setting.value === undefined) listeners.hidden.push(flag);
    const urls = (setting ? (setting.value ?? "") : fallback).split(",").map((url) => url.trim());
    const prefix = flag === "listen-peer-urls" ? "peer-" : "";
    // A trusted CA alone makes etcd demand a certificate.
    const mutual = isSet(`${prefix}client-cert-auth`) || isSet(`${prefix}trusted-ca-file`);
    const servesHealth = !prefix && !(flag === "listen-client-urls" && isSet("listen-client-http-urls"));
    for (const url of urls.filter((each) => each && !each.startsWith("unix"))) {
      const [, scheme, host = "", port] = /^(https?):\/\/\[?(.*?)\]?:(\d+)\/?$/.exec(url) ?? [];
      const tls = scheme === "https";
      const needsClientCertificate = tls && mutual;
      if (!scheme) listeners.hidden.push(flag);
      else listeners.known.push({ flag, url, host, port: Number(port), tls, needsClientCertificate, servesHealth });
    }
  }
  return listeners;
}

/** kubelet connects from the node's network: to the probe's host, or else to the pod's address. */
export function reaches(host: string | null | undefined, listener: Listener, hostNetwork: boolean): boolean {
  if (!host || !isLoopback(host)) return !isLoopback(listener.host);
  if (!hostNetwork) return false;
  if (isWildcard(listener.host) || host === listener.host) return true;
  return isLoopback(listener.host) && [host, listener.host].includes("localhost");
}
