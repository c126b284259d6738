// Writes new YAML in the manner of the text around it.
import { Document, isCollection, isMap, isPair, Lexer, type ParsedNode, visit } from "yaml";
import type { Entry } from "./manifest.ts";

/** Where a node's last character ends, before the comments and blank lines that the parser counts into it. */
export function endOf(text: string, item: ParsedNode | Entry): number {
  if (isPair(item)) return endOf(text, item.value ?? item.key);
  const last = isCollection(item) && !item.flow ? item.items.at(-1) : undefined;
  if (last) return endOf(text, last);
  return item.range[0] + text.slice(item.range[0], item.range[1]).trimEnd().length;
}

export const startOf = (item: ParsedNode | Entry) => (isPair(item) ? item.key : item).range[0];
export const columnOf = (text: string, offset: number) => offset - text.lastIndexOf("\n", offset - 1) - 1;

export function lineEndOf(text: string, offset: number): number {
  const lineBreak = /\r?\n|$/g;
  lineBreak.lastIndex = offset;
  return lineBreak.exec(text)?.index ?? text.length;
}

export function commentsIn(fragment: string): string[] {
  const tokens = [...new Lexer().lex(fragment)];
  // The lexer announces a scalar with a control character, which tells a script's comments from YAML's.
  return tokens.filter((token, index) => token.startsWith("#") && tokens[index - 1] !== "\u001f");
}

/** One document's habits. */
export class Layout {
  readonly #text: string;
  readonly #json: boolean;
  #step = 2;

  constructor(text: string, root: ParsedNode) {
    this.#text = text;
    this.#json = /^\{\s*"/.test(text.slice(root.range[0], root.range[1]));
    visit(root, {
      Pair: (_, pair) => {
        const { key, value } = pair as Entry;
        const inner = isMap(value) ? value.items[0]?.key : undefined;
        if (!inner || !this.startsLine(inner.range[0])) return undefined;
        this.#step = Math.max(1, columnOf(text, inner.range[0]) - columnOf(text, key.range[0]));
        return visit.BREAK;
      },
    });
  }

  #lead = (offset: number) => this.#text.slice(offset - columnOf(this.#text, offset), offset);

  startsLine = (offset: number) => this.#lead(offset).trim() === "";

  /** A line break, and the indentation that leads back to this offset's column. */
  breakAt(offset: number): string {
    const crlf = this.#text[this.#text.lastIndexOf("\n", offset) - 1] === "\r";
    return (crlf ? "\r\n" : "\n") + this.#lead(offset).replace(/\S/g, " ");
  }

  inline(value: unknown): string {
    if (this.#json) return JSON.stringify(value);
    const options = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;
    // Inside brackets, so that a string is quoted if it would need it there.
    const yaml = new Document([value], { aliasDuplicateObjects: false }).toString(options).trim().slice(1, -1);
    return yaml.includes("\n") ? JSON.stringify(value) : yaml;
  }

  /** The items of `value`, to stand in a collection whose item at `offset` sets the column. */
  items(value: object, offset: number, flow: boolean): string {
    const lineBreak = this.breakAt(offset);
    if (!flow) {
      const options = { indent: this.#step, indentSeq: false, lineWidth: 0 };
      const yaml = new Document(value, { aliasDuplicateObjects: false }).toString(options);
      return yaml.trimEnd().replaceAll("\n", lineBreak);
    }
    if (!this.#json || !this.startsLine(offset)) return this.inline(value).slice(1, -1);
    const unit = (lineBreak.includes("\t") ? "\t" : " ").repeat(this.#step);
    const lines = JSON.stringify(value, null, unit).split("\n").slice(1, -1);
    return lines.map((line) => line.slice(unit.length)).join(lineBreak);
  }
}
