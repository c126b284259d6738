import { stringify } from "yaml";

/** As YAML 1.1 reads it too: there, an unquoted `off` is false. */
export const toYaml = (value: object) =>
  stringify(value, { aliasDuplicateObjects: false, lineWidth: 0, compat: "yaml-1.1" });
