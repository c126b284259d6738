/** A long computation that says where it may be paused. A service does so, to answer its probes meanwhile. */
export type Steps<Result> = Generator<void, Result, void>;

const ITEMS_PER_STEP = 2000;

export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export function* mapInSteps<Item, Result>(items: readonly Item[], map: (item: Item) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(map(item)) % ITEMS_PER_STEP === 0) yield;
  return results;
}
