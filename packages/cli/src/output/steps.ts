/** Numbered. A step's first line is its sentence, and the others are its commands. */
export const stepLines = (steps: readonly string[]) =>
  steps.flatMap((step, index) =>
    step.split("\n").map((line, part) => (part === 0 ? `${index + 1}. ${line}` : `     ${line}`)),
  );
