// Opens a connection to an endpoint as etcdctl would: over TCP or a Unix socket, with or without TLS.
import net, { isIP, type Socket } from "node:net";
import { basename } from "node:path";
import tls from "node:tls";
import { type Config, isSecureEndpoint, readTlsFiles, socketOfEndpoint } from "@etcdward/config";
import { trusting } from "@etcdward/runtime";

/** `protocol` is what to ask TLS for: `h2` for gRPC. */
export function dial(settings: Config["etcd"], endpoint: string, protocol: "h2" | "http/1.1"): Socket {
  const [path, isSecure] = [socketOfEndpoint(endpoint), isSecureEndpoint(endpoint)];
  const url = path === undefined ? new URL(endpoint) : undefined;
  // etcd expects a socket's certificate to name the file, without any ":port".
  const host = url?.hostname.replace(/^\[|\]$/g, "") ?? basename(path ?? "").replace(/:\d+$/, "");
  const target = path === undefined ? { host, port: Number(url?.port || (isSecure ? 443 : 80)) } : { path };
  if (!isSecure) return net.connect(target).setNoDelay();
  const [files, name] = [readTlsFiles("etcd", settings), settings.serverName ?? host];
  return tls
    .connect({
      ...target,
      ...files,
      ...trusting(files.ca),
      ...(!isIP(name) && { servername: name }),
      ALPNProtocols: [protocol],
      checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
    })
    .setNoDelay();
}

/** What an HTTP request to the endpoint is addressed to. */
export const originOf = (endpoint: string) =>
  socketOfEndpoint(endpoint) === undefined ? endpoint : `${isSecureEndpoint(endpoint) ? "https" : "http"}://localhost`;
