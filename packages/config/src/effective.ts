import type { ConfigOutput } from "@etcdward/contracts";
import type { Loaded } from "./load.ts";
import { KEYS } from "./settings.ts";

function valueAt(config: object, key: string): unknown {
  return key.split(".").reduce<unknown>((section, name) => (section as Record<string, unknown>)[name], config);
}

/** Every setting as it takes effect, with its source. Secrets are hidden. */
export function effectiveSettings({ config, sources }: Loaded): ConfigOutput["settings"] {
  return Object.fromEntries(
    [...KEYS].map(([key, { kind, secret }]) => {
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
export function checkSecrets({ config }: Loaded, sections?: string[]) {
  const isUsed = (key: string) => sections?.some((section) => key.startsWith(`${section}.`)) ?? true;
  for (const [key, { secret }] of KEYS)
    if (secret && isUsed(key)) (valueAt(config, key) as (() => string) | undefined)?.();
}
