// etcd's endpoints, in every form that etcdctl takes.
import { address, type Kind, text, withScheme } from "./values.ts";

const SOCKET = /^unixs?:(?:\/\/)?(.*)$/is;

/** `unix:///absolute`, `unix://relative` or `unix:relative`, and the same with `unixs`. Undefined for any other. */
export const socketOfEndpoint = (endpoint: string) => SOCKET.exec(endpoint)?.[1];

export const isSecureEndpoint = (endpoint: string) => /^(https|unixs):/i.test(endpoint);

const overTcp = address(["http", "https"]);

export const etcdEndpoint: Kind<string> = {
  parse(value) {
    const socket = socketOfEndpoint(value);
    if (socket === undefined) return overTcp.parse(value.replace(/^(\w+:\/\/)?(?=:\d+$)/, "$&127.0.0.1"));
    if (!socket || socket.includes(",")) throw new Error("must name one socket, as in unix:///run/etcd.sock");
    return text.parse(value);
  },
  show: (value) => value,
};

/** As in etcdctl, certificates mean TLS unless the endpoint says `http`. */
export function completeEndpoint(endpoint: string, hasCertificates: boolean): string {
  if (socketOfEndpoint(endpoint) === undefined) return withScheme(endpoint, hasCertificates ? "https" : "http");
  return hasCertificates ? endpoint.replace(/^unix:/i, "unixs:") : endpoint;
}
