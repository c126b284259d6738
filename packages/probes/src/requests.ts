// What a probe asks of etcd, whether kubelet sends it or a command does.
import { callOf, commandsOf, wordsOf } from "./shell.ts";
import type { Release } from "./versions.ts";
import type { Probe } from "./workloads.ts";

export interface Request {
  /** As a message names it. */
  what: string;
  listsKeys?: boolean;
  failsOnNoSpace?: boolean;
  needsQuorum?: boolean;
  needsLivez?: boolean;
  asksAgent?: boolean;
}

function httpRequest(target: string, release: Release): Request {
  const [route = "", search] = target.replace(/^\/?/, "/").split("?");
  const query = new URLSearchParams(search);
  const excludes = (check: string) => query.getAll("exclude").includes(check);
  if (route === "/health") {
    const serializable = query.get("serializable") === "true";
    const ignored = serializable && !release.hasSerializableHealth;
    return {
      what: ignored ? `/health, where etcd ${release.version} ignores serializable=true` : route,
      failsOnNoSpace: !excludes("NOSPACE"),
      needsQuorum: !serializable || ignored,
    };
  }
  return {
    what: route,
    needsQuorum: route === "/readyz/linearizable_read" || (route === "/readyz" && !excludes("linearizable_read")),
    needsLivez: /^\/(?:livez|readyz)(?:\/|$)/.test(route),
    asksAgent: /^\/(?:member|cluster|nodes\/[^/]+)\/(?:livez|readyz)$/.test(route),
  };
}

const FLAG_WITH_VALUE =
  /^(?:-w|--(?:endpoints?|cacert|cert|key|user|password|write-out|consistency|limit|rev|order|sort-by|[\w-]+-(?:timeout|time|file)))$/;

function etcdctlRequest(args: string[]): Request {
  const operands = args.filter((arg, index) => !arg.startsWith("-") && !FLAG_WITH_VALUE.test(args[index - 1] ?? ""));
  // A variable before the verb stands for connection flags.
  const [verb = "", ...rest] = operands.slice(operands.findIndex((operand) => !operand.startsWith("$")));
  const has = (flag: RegExp) => flag.test(args.join(" "));
  if (verb === "get") {
    const rangeEnd = rest[1] !== undefined && !rest[1].startsWith("$");
    return {
      what: "`etcdctl get`",
      // --limit and --count-only are no excuse: etcd still walks the range to count it.
      listsKeys: rangeEnd || has(/--(?:prefix|from-key)(?:=true)?(?: |$)/),
      needsQuorum: !has(/--consistency[= ]s\b/),
    };
  }
  const health = verb === "endpoint" && rest[0] === "health";
  return {
    what: `\`etcdctl ${health ? "endpoint health" : verb}\``,
    listsKeys: verb === "ls",
    failsOnNoSpace: health || verb === "put",
    needsQuorum: health || ["put", "del", "alarm", "cluster-health"].includes(verb),
  };
}

const BITNAMI_SCRIPT = /^\/opt\/bitnami\/scripts\/(?:etcd\/)?healthcheck\.sh$/;

export function requestsOf({ httpGet, exec }: Probe, release: Release): Request[] {
  if (httpGet) return [httpRequest(httpGet.path ?? "/", release)];
  return commandsOf(wordsOf(exec?.command ?? [], [])).commands.flatMap((command) => {
    const etcdctl = callOf(/^etcdctl$/, command);
    if (etcdctl) return etcdctlRequest(etcdctl.slice(1).map(({ text }) => text));
    if (command.some(({ text }) => BITNAMI_SCRIPT.test(text)))
      return {
        ...etcdctlRequest(["endpoint", "health"]),
        what: "Bitnami's healthcheck.sh, which is `etcdctl endpoint health`",
      };
    if (callOf(/^etcdward$/, command)) return { what: "`etcdward`", asksAgent: true };
    return (callOf(/^(?:curl|wget)$/, command) ?? []).flatMap(({ text }) => {
      const target = /^(?:https?:\/\/[^/]+|[^/]+:\d+)(\/.*)$/.exec(text)?.[1];
      return target ? httpRequest(target, release) : [];
    });
  });
}
