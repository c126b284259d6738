// Finds the commands in an argument list, or in the script that it hands to a shell. Nothing is run.
import type { Path } from "./manifest.ts";

/** A word without its quotes, and where it stands in the string at `path`. */
export interface Word {
  text: string;
  path: Path;
  start: number;
  end: number;
}

const TOKEN =
  /\\\n|#[^\n]*|\d*[<>]+&?[ \t]*[^\s;&|()]*|(?<separator>[\n;&|()])|(?<word>(?:\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^\n]|\\\n(?=\S)|[^\s;&|()<>\\])+)/g;
const QUOTING = /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\\n|\\(.)/g;
const SHELL = /^(?:ba|da|a|z|k)?sh$/;
const KEYWORD = /^(?:if|then|elif|else|while|until|do|!|\{)$/;
const WRAPPER = /^(?:exec|env|nice|ionice|nohup|timeout|taskset|chrt|tini|dumb-init|gosu|su-exec|go-runner)$/;
export const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

export const baseName = (text: string) => text.slice(text.lastIndexOf("/") + 1);

export const wordsOf = (texts: string[], path: Path): Word[] =>
  texts.map((text, index) => ({ text, path: [...path, index], start: 0, end: text.length }));

function splitScript(script: Word): Word[][] {
  const commands: Word[][] = [[]];
  for (const { groups, index } of script.text.matchAll(TOKEN)) {
    const raw = groups?.["word"];
    if (groups?.["separator"]) commands.push([]);
    if (!raw) continue;
    const text = raw.replace(QUOTING, "$1$2$3");
    commands.at(-1)?.push({ text, path: script.path, start: index, end: index + raw.length });
  }
  return commands;
}

export function commandsOf(argv: Word[]): { commands: Word[][]; scripted: boolean } {
  const shell = argv.findIndex(({ text }) => SHELL.test(baseName(text)));
  const option = argv.findIndex(({ text }, index) => index > shell && /^-[a-z]*c[a-z]*$/.test(text));
  const script = shell >= 0 && option >= 0 && argv.slice(option + 1).find(({ text }) => !text.startsWith("-"));
  return script ? { commands: splitScript(script), scripted: true } : { commands: [argv], scripted: false };
}

/** The command from the program's name on, if it runs that program. */
export function callOf(program: RegExp, command: Word[]): Word[] | undefined {
  const first = command.findIndex(({ text }) => !KEYWORD.test(text) && !ASSIGNMENT.test(text));
  const wrapped = WRAPPER.test(baseName(command[first]?.text ?? ""));
  const names = (index: number) => program.test(baseName(command[index]?.text ?? ""));
  // In `gosu etcd etcd`, the first is a user.
  const at = command.findIndex((_, index) => names(index) && (wrapped ? !names(index + 1) : index === first));
  return at < 0 ? undefined : command.slice(at);
}
