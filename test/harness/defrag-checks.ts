import { expect } from "vitest";

export const answerOf = ({ code, results }) => [code, ...results.map(({ outcome, reason }) => `${outcome} ${reason}`)];

export function expectOneAtATime(defrags) {
  for (const [index, { startedAt }] of defrags.slice(1).entries())
    expect(startedAt).toBeGreaterThanOrEqual(defrags[index].endedAt);
}
