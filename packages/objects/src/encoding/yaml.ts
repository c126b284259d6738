import { stringify } from "yaml";

/** As kubectl writes and reads it: names in order, and quoted for YAML 1.1, where a bare `on` is true. */
export const toManifest = (value: unknown) =>
  stringify(value, {
    aliasDuplicateObjects: false,
    compat: "yaml-1.1",
    indentSeq: false,
    lineWidth: 0,
    sortMapEntries: true,
  });
