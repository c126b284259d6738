// The names that scripts, configuration files and other programs rely on.
import { readFileSync } from "node:fs";
import { DESTINATION_KEYS, KEYS, RECEIVER_KEYS } from "@etcdward/config";
import * as contracts from "@etcdward/contracts";
import { describeContracts } from "../../packages/contracts/src/documents.ts";
import { buildProgram } from "../../packages/cli/src/program.ts";

/** Types leave no trace at run time, so they are read from the modules that the index passes on. */
function contractTypes() {
  const read = (file) => readFileSync(new URL(`../../packages/contracts/src/${file}`, import.meta.url), "utf8");
  const modules = [...read("index.ts").matchAll(/\* from "(.+)"/g)].map(([, file]) => read(file));
  return [...modules.join("\n").matchAll(/(?:^export (?:type|interface)|[{,] (?:type )?[A-Z]\w+ as) (\w+)/gm)].map(
    ([, name]) => name,
  );
}

/** Such as `list.snapshots[].size: integer`, and each value of an enum. */
function* fieldsIn(schema, path) {
  for (const each of schema.anyOf ?? schema.oneOf ?? []) yield* fieldsIn(each, path);
  if (schema.type) yield `${path}: ${schema.type}`;
  for (const value of schema.enum ?? []) yield `${path} = ${value}`;
  if (schema.items) yield* fieldsIn(schema.items, `${path}[]`);
  for (const [name, field] of Object.entries(schema.properties ?? {})) yield* fieldsIn(field, `${path}.${name}`);
}

const outputFields = () =>
  [...describeContracts("")].flatMap(([file, schema]) =>
    file.startsWith("output/") ? [...new Set(fieldsIn(schema, file.slice("output/".length, -".json".length)))] : [],
  );

export function publicSurface() {
  const program = buildProgram(async () => {});
  const flagsOf = (command) =>
    command.options.flatMap(({ short, long }) =>
      [short, long].filter(Boolean).map((flag) => `${command.name()} ${flag}`),
    );
  return {
    commands: program.commands.flatMap((command) => [command.name(), ...command.aliases()]),
    flags: [program, ...program.commands.flatMap((each) => [each, ...each.commands])].flatMap(flagsOf),
    settings: [
      ...KEYS.keys(),
      ...DESTINATION_KEYS.keys().map((key) => `destinations.NAME.${key}`),
      ...RECEIVER_KEYS.keys().map((key) => `notifications.NAME.${key}`),
    ],
    outputs: outputFields(),
    events: Object.keys(contracts.EVENT_DATA),
    exports: Object.keys(contracts),
    types: contractTypes(),
  };
}
