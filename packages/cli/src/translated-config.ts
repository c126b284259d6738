// `config --from`: a k3s or RKE2 configuration as etcdward's.
import { KEYS, loadConfig } from "@etcdward/config";
import { chooseStore, k3sSettings, type Program, readInstallation, translate } from "@etcdward/distribution";
import { EXIT } from "./exit-codes.ts";
import type { Invocation } from "./invocation.ts";
import { printable } from "./output/terminal.ts";
import { toYaml } from "./output/yaml.ts";

export async function printTranslation(
  { config, options, terminal, signal }: Invocation<{ showSecrets?: boolean }>,
  program: Program,
) {
  const installation = readInstallation(program, config.host, process.env);
  const kubeconfig = config.kubernetes.kubeconfig ?? k3sSettings(installation, process.env)["kubernetes.kubeconfig"];
  const store = await chooseStore(installation.settings, kubeconfig, signal);
  const { layer, hidden, notes } = translate(installation, store, { showSecrets: options.showSecrets ?? false });
  // What is printed must load, and a value that does not is named by its place in k3s's files.
  await loadConfig({ file: null, flags: layer, env: {} });

  const settings: Record<string, unknown> = {};
  for (const [key, { value }] of layer) {
    if (hidden.includes(key)) continue;
    const parsed = KEYS.get(key)?.kind.parse(String(value));
    const shown = typeof parsed === "boolean" || key.startsWith("retention.") ? parsed : value;
    const [section = key, name] = key.split(".");
    if (name === undefined) settings[section] = shown;
    else Object.assign((settings[section] ??= {}) as object, { [name]: shown });
  }
  await terminal.result(settings, () => notes.map((note) => `# ${printable(note)}\n`).join("") + toYaml(settings));
  if (terminal.format !== "table") for (const note of notes) terminal.note(`note: ${note}`);
  return EXIT.done;
}
