import type { ConfigOutput } from "@etcdward/contracts";
import type { Loaded } from "./load.ts";
import { splitNamedKey } from "./settings.ts";

function valueAt(config: Loaded["config"], key: string): unknown {
  const { section, name, rest = key } = splitNamedKey(key) ?? {};
  const root = section === undefined ? config : config[section].find((each) => each.name === name);
  return rest.split(".").reduce<unknown>((within, part) => (within as Record<string, unknown>)[part], root);
}

/** Every setting as it takes effect, with its source. Secrets are hidden. */
export function effectiveSettings({ config, sources, keys }: Loaded): ConfigOutput["settings"] {
  return Object.fromEntries(
    [...keys].map(([key, { kind, secret }]) => {
      const value = valueAt(config, key);
      const shown = value === undefined ? null : secret ? "<hidden>" : kind.show(value);
      return [
        key,
        { value: shown, source: sources.get(key) ?? (secret ? sources.get(`${key}File`) : undefined) ?? "default" },
      ];
    }),
  );
}

/** Reads every secret file once, so that a wrong path fails at start and not at the first upload. */
export function checkSecrets({ config, keys }: Loaded, sections?: string[]) {
  const isUsed = (key: string) => sections?.some((section) => key.startsWith(`${section}.`)) ?? true;
  for (const [key, { secret }] of keys)
    if (secret && isUsed(key)) (valueAt(config, key) as (() => string) | undefined)?.();
}
