// What each setting's value must look like, for the chart to refuse a wrong one before any pod is replaced.
import { DESTINATION_KEYS, KEYS, RECEIVER_KEYS, type Setting } from "../packages/config/src/settings.ts";

/** The loader's own words, which it gives for a value that no setting takes. */
function whyOf({ kind }: Setting): string {
  try {
    kind.parse("\0");
  } catch (error) {
    return (error as Error).message.replace(/ \(it has .*/, "");
  }
  throw new Error("a kind with a shape takes anything");
}

export function chartShapes() {
  const below = (prefix: string, keys: ReadonlyMap<string, Setting>) =>
    [...keys].map(([key, setting]) => [prefix + key, setting] as const);
  const all = [
    ...below("", KEYS),
    ...below("destinations.NAME.", DESTINATION_KEYS),
    ...below("notifications.NAME.", RECEIVER_KEYS),
  ];
  return Object.fromEntries(
    all.flatMap(([key, setting]) =>
      setting.kind.shape ? [[key, { pattern: `(?i)^(?:${setting.kind.shape})$`, why: whyOf(setting) }]] : [],
    ),
  );
}
