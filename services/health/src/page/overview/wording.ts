export const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Drops the facts that do not apply. */
export const facts = (...all: (string | false | null | undefined)[]) =>
  all.filter((fact): fact is string => Boolean(fact));

const LONGEST_TEXT = 600;

/** For text that others wrote. */
export const shorten = (text: string) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
