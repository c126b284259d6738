// Follows printed steps as a person would.

/** The commands of the steps whose sentence matches, as one script. */
export const commandsOf = (steps, sentence = /^/) =>
  steps
    .filter((step) => sentence.test(step))
    .flatMap((step) => step.split("\n").slice(1))
    .join("\n");

/** The command lines of a printed page, which are those indented by five spaces. */
export const commandsOnPage = (page) => [...page.matchAll(/^ {5}(\S.*)$/gm)].map(([, line]) => line);

/** The fenced shell blocks below a heading of a page of the manual. */
export function blocksBelow(markdown, heading) {
  const section = markdown.split(/^(?=#{2,} )/m).find((each) => each.split("\n")[0].endsWith(heading));
  return [...section.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block);
}
