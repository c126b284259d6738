import { checkSecrets, effectiveSettings } from "@etcdward/config";
import type { ConfigOutput } from "@etcdward/contracts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { table } from "../terminal.ts";

export async function run({ loaded, terminal }: Invocation) {
  checkSecrets(loaded);
  const output: ConfigOutput = { file: loaded.file, settings: effectiveSettings(loaded) };
  const show = (value: unknown) =>
    [value ?? []]
      .flat()
      .map((item) => (typeof item === "string" ? item : JSON.stringify(item)))
      .join(",") || "-";
  const rows = Object.entries(output.settings).map(([key, { value, source }]) => [key, show(value), source]);
  await terminal.result(output, () => table(["SETTING", "VALUE", "SOURCE"], rows));
  return EXIT.done;
}
