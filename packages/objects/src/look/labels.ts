// kubectl's label selectors.
import { usageError } from "@etcdward/contracts";

type Labels = Readonly<Record<string, string>>;
export type LabelTest = (labels: Labels) => boolean;

const MAX_LENGTH = 4096;
const TERM = /^(?:(!)\s*)?([\w./-]+)(?:\s*(==|=|!=|>|<)\s*([\w.-]*)|\s+(in|notin)\s*\(([\w\s.,-]*)\))?$/;

function parseTerm(text: string): LabelTest {
  const [, not, name, operator, operand = "", setOperator, set = ""] = TERM.exec(text.trim()) ?? [];
  if (
    name === undefined ||
    (not && (operator ?? setOperator)) ||
    (/^[<>]$/.test(operator ?? "") && !/^\d+$/.test(operand))
  )
    throw usageError(
      `${JSON.stringify(text.slice(0, 100))} is not a label selector`,
      "Write it as kubectl takes it: app=web, app!=web, 'app in (web,api)', app or '!app', joined by commas.",
    );
  const values = setOperator ? set.split(",").map((each) => each.trim()) : [operand];
  return (labels) => {
    const value = Object.hasOwn(labels, name) ? labels[name] : undefined;
    if (operator === ">") return Number(value) > Number(operand);
    if (operator === "<") return Number(value) < Number(operand);
    const matches = value !== undefined && (!(operator ?? setOperator) || values.includes(value));
    return not || operator === "!=" || setOperator === "notin" ? !matches : matches;
  };
}

export function parseLabelSelector(text: string): LabelTest {
  if (text.length > MAX_LENGTH)
    throw usageError(`the label selector is longer than the limit of ${MAX_LENGTH} characters`, "Shorten it.");
  const terms = text.split(/,(?![^(]*\))/).map(parseTerm);
  return (labels) => terms.every((term) => term(labels));
}
