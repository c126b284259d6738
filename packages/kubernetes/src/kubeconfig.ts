// Finds and reads a person's kubeconfig as kubectl does. The library differs from it wherever this file has code.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { readSmallFile } from "@etcdward/config";
import { configError, hasReason, messageOf } from "@etcdward/contracts";
import { KubeConfig, loadYaml, type User } from "@kubernetes/client-node";

interface Choice {
  /** The flags. */
  kubeconfig: string | undefined;
  context: string | undefined;
  /** kubernetes.kubeconfig, which the caller's own variable beats. */
  setting: string | undefined;
}

interface Plugin {
  apiVersion?: string;
  command?: string;
  env?: { name: string; value: string }[] | null;
  provideClusterInfo?: boolean;
}

const REMEDY = "Give --kubeconfig or set KUBECONFIG, as for kubectl. To write manifests instead, use --to-dir.";

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    const text = readSmallFile(file, "the kubeconfig");
    if (!text.trim()) return config;
    config.loadFromString(text, { onInvalidEntry: "filter" });
    config.makePathsAbsolute(dirname(file));
    const { users } = loadYaml<{ users?: { name: string; user?: { tokenFile?: string } }[] | null }>(text);
    config.users = config.users.map((user) => {
      const plugin = user.exec as Plugin | undefined;
      if (plugin?.command?.includes("/")) plugin.command = resolve(dirname(file), plugin.command);
      const tokenFile = users?.find(({ name }) => name === user.name)?.user?.tokenFile;
      const path = tokenFile && resolve(dirname(file), tokenFile);
      return path && existsSync(path) ? { ...user, token: readFileSync(path, "utf8").trim() } : user;
    });
    return config;
  } catch (error) {
    if (hasReason(error, "InvalidConfig")) throw error;
    // Only the first line: a YAML error goes on to quote the file, with its keys.
    throw configError(`cannot use the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`, REMEDY);
  }
}

/** A credential plugin learns from this variable which version to answer in, and that it cannot ask for input. */
function tellPlugin(config: KubeConfig, user: User | null) {
  const [plugin, current] = [user?.exec as Plugin | undefined, config.getCurrentCluster()];
  if (!plugin) return;
  const cluster = { server: current?.server, "certificate-authority-data": current?.caData };
  const spec = { interactive: false, ...(plugin.provideClusterInfo && { cluster }) };
  const value = JSON.stringify({ apiVersion: plugin.apiVersion, kind: "ExecCredential", spec });
  plugin.env = [...(plugin.env ?? []), { name: "KUBERNETES_EXEC_INFO", value }];
}

/** It never guesses at a local port. */
export function callersKubeconfig({ kubeconfig, context, setting }: Choice): KubeConfig {
  const listed = process.env["KUBECONFIG"]?.split(delimiter).filter(Boolean) ?? [];
  const tried =
    kubeconfig !== undefined ? [kubeconfig] : listed.length > 0 ? listed : [setting ?? join(homedir(), ".kube/config")];
  const files = tried.filter((file) => file === kubeconfig || file === setting || existsSync(file));
  const config = new KubeConfig();
  if (files.length === 0) {
    if (listed.length > 0 || context !== undefined || !process.env["KUBERNETES_SERVICE_HOST"])
      throw configError(`there is no kubeconfig at ${tried.join(" or ")}`, REMEDY);
    config.loadFromCluster();
    return config;
  }
  // Of two entries with one name, the library finds the first, as kubectl does.
  const all = files.map(readKubeconfig);
  config.loadFromOptions({
    clusters: all.flatMap(({ clusters }) => clusters),
    users: all.flatMap(({ users }) => users),
    contexts: all.flatMap(({ contexts }) => contexts),
    currentContext: context ?? all.find(({ currentContext }) => currentContext)?.currentContext ?? "",
  });
  if (!config.getCurrentCluster()) {
    const lacks = config.currentContext
      ? `no context ${JSON.stringify(config.currentContext)} with a cluster`
      : "no current context";
    const names = config.contexts.map(({ name }) => name).join(", ");
    throw configError(
      `the kubeconfig ${files.join(delimiter)} has ${lacks}`,
      names ? `Give --context one of: ${names}.` : REMEDY,
    );
  }
  tellPlugin(config, config.getCurrentUser());
  return config;
}
