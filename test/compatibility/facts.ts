// Turns what etcdward prints and serves into lists of plain facts, which a later release may add to but not take from.

/** Scripts branch on these, so their values count as well as their types. */
const BRANCHED_ON = /^(error\.reason|results\[\]\.outcome)$/;
/** The process metrics that exist only on Linux. */
const LINUX_ONLY = /^etcdward_process_(open_fds|max_fds|virtual_memory_bytes|heap_bytes)$/;
/** Their labels follow Node's version, and what its heap happens to hold. */
const OF_NODE = /^etcdward_(nodejs|process)_/;

const tidy = (facts) => [...new Set(facts)].sort();
const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

function* fieldsOf(value, path) {
  yield `${path || "."}: ${typeOf(value)}`;
  if (BRANCHED_ON.test(path)) yield `${path} = ${value}`;
  if (typeOf(value) === "array") for (const item of value) yield* fieldsOf(item, `${path}[]`);
  if (typeOf(value) === "object")
    for (const [key, field] of Object.entries(value)) yield* fieldsOf(field, path ? `${path}.${key}` : key);
}

/** Such as `results[].size: number`, over all the documents given. */
export const jsonFacts = (...documents) => tidy(documents.flatMap((document) => [...fieldsOf(document, "")]));

/** Each metric's type, each series that has a sample, and each label's values, from Prometheus text. */
export function metricFacts(text) {
  const types = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)]
    .filter(([, name]) => !LINUX_ONLY.test(name))
    .map(([, name, type]) => `${name}: ${type}`);
  const samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? \S+$/gm)]
    .filter(([, name]) => !OF_NODE.test(name))
    .flatMap(([, name, labels = ""]) => [
      `${name} has samples`,
      ...(labels.match(/\w+="[^"]*"/g) ?? []).map((label) => `${name}{${label}}`),
    ]);
  return tidy([...types, ...samples]);
}

/**
 * How `present` breaks what is `frozen`. Both map a situation to its facts. A new fact is welcome, unless it gives a
 * known field another type: a reader of `size: number` is not ready for `size: null`.
 */
export function breaches(frozen, present) {
  const fieldOf = (fact) => /^(.*): \w+$/.exec(fact)?.[1];
  return Object.entries(frozen).flatMap(([situation, facts]) => {
    const found = present[situation] ?? [];
    const known = new Set(facts.flatMap((fact) => fieldOf(fact) ?? []));
    return [
      ...facts.filter((fact) => !found.includes(fact)).map((fact) => `${situation}: lost "${fact}"`),
      ...found
        .filter((fact) => known.has(fieldOf(fact)) && !facts.includes(fact))
        .map((fact) => `${situation}: changed to "${fact}"`),
    ];
  });
}
