// The names that scripts, configuration files and other programs rely on.
import { readFileSync } from "node:fs";
import { KEYS } from "@etcdward/config";
import * as contracts from "@etcdward/contracts";
import { buildProgram } from "../../packages/cli/src/program.ts";

/** Types leave no trace at run time, so they are read from the modules that the index passes on. */
function contractTypes() {
  const read = (file) => readFileSync(new URL(`../../packages/contracts/src/${file}`, import.meta.url), "utf8");
  const modules = [...read("index.ts").matchAll(/\* from "(.+)"/g)].map(([, file]) => read(file));
  return [...modules.join("\n").matchAll(/^export (?:type|interface) (\w+)/gm)].map(([, name]) => name);
}

export function publicSurface() {
  const program = buildProgram(async () => {});
  const flagsOf = (command) =>
    command.options.flatMap(({ short, long }) =>
      [short, long].filter(Boolean).map((flag) => `${command.name()} ${flag}`),
    );
  return {
    commands: program.commands.flatMap((command) => [command.name(), ...command.aliases()]),
    flags: [program, ...program.commands].flatMap(flagsOf),
    settings: [...KEYS.keys()],
    events: Object.keys(contracts.EVENT_DATA),
    exports: Object.keys(contracts),
    types: contractTypes(),
  };
}
