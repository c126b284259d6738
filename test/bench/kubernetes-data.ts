// Seeded data that resembles what kube-apiserver stores: objects of 1 to 32 KB, about two versions of each.
import pMap from "p-map";
import { storedObject } from "../harness/stored-object.ts";

const KINDS = [
  "pods",
  "pods",
  "pods",
  "replicasets",
  "deployments",
  "configmaps",
  "secrets",
  "events",
  "endpointslices",
];
const WORDS =
  "api web worker cache queue billing search auth gateway metrics ingest report sync proxy batch admin".split(" ");

/** A small linear congruential generator: the same seed gives the same database. */
function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => Math.floor(((state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * below);
}

function makeObject(index, version) {
  const random = seeded(index);
  const pick = (list) => list[random(list.length)];
  const hex = (length) => Array.from({ length }, () => random(16).toString(16)).join("");
  const [kind, namespace, app] = [pick(KINDS), `team-${random(60)}`, `${pick(WORDS)}-${pick(WORDS)}`];
  const name = `${app}-${hex(9)}-${index}`;
  const wantedBytes = 1000 * 32 ** (random(1000) / 1000);
  const labels = {
    "app.kubernetes.io/name": app,
    "app.kubernetes.io/managed-by": "Helm",
    "pod-template-hash": hex(10),
  };
  let text = JSON.stringify({
    kind,
    metadata: { name, namespace, uid: hex(32), resourceVersion: `${index}${version}`, labels },
  });
  while (text.length < wantedBytes - 500) {
    const container = pick(WORDS);
    const env = Array.from({ length: 4 }, () => ({
      name: `${pick(WORDS)}_URL`.toUpperCase(),
      value: `http://${pick(WORDS)}.${namespace}.svc:8080`,
    }));
    text += JSON.stringify({
      name: container,
      image: `registry.example/${namespace}/${container}@sha256:${hex(64)}`,
      env,
      resources: { limits: { cpu: `${100 * (1 + random(8))}m`, memory: `${128 * (1 + random(8))}Mi` } },
      terminationMessagePath: "/dev/termination-log",
      fieldsV1: {
        "f:spec": {
          "f:containers": {
            [`k:{"name":"${container}"}`]: {
              "f:env": {},
              "f:image": {},
              "f:imagePullPolicy": {},
              "f:resources": { "f:limits": {} },
            },
          },
        },
      },
      conditions: ["Initialized", "Ready", "PodScheduled"].map((type) => ({
        type,
        status: "True",
        lastTransitionTime: `2026-0${1 + version}-1${random(10)}T0${random(10)}:${10 + random(50)}:00Z`,
      })),
    });
  }
  return { request_put: { key: Buffer.from(`/registry/${kind}/${namespace}/${name}`), value: Buffer.from(text) } };
}

/** A Pod of 1 to 32 KB in one of 60 namespaces, in the API server's own encoding. */
export function makePod(index, version) {
  const random = seeded(index);
  const pick = (list) => list[random(list.length)];
  const hex = (length) => Array.from({ length }, () => random(16).toString(16)).join("");
  const [namespace, name] = [`team-${index % 60}`, `${pick(WORDS)}-${hex(9)}-${index}`];
  const containers = Array.from({ length: Math.ceil(1.3 * 32 ** (random(1000) / 1000)) }, (_, number) => ({
    1: `${pick(WORDS)}-${number}`,
    2: `registry.example/${namespace}/${pick(WORDS)}@sha256:${hex(64)}`,
    7: WORDS.slice(0, 5).map((word) => ({ 1: `${word}_URL`, 2: `http://${pick(WORDS)}.${namespace}.svc:8080` })),
    8: { 1: [{ 1: "cpu", 2: { 1: `${100 * (1 + random(8))}m` } }] },
    13: "/dev/termination-log",
  }));
  const managed = containers.map((each) => [
    `k:{"name":"${each[1]}"}`,
    { "f:env": Object.fromEntries(each[7].map((env) => [`k:{"name":"${env[1]}"}`, { "f:name": {}, "f:value": {} }])) },
  ]);
  const fields = JSON.stringify({ "f:spec": { "f:containers": Object.fromEntries(managed) } });
  const metadata = {
    1: name,
    3: namespace,
    5: hex(32),
    8: { 1: 1.79e9 },
    11: { 1: "version", 2: `${version}` },
    17: { 1: "helm", 2: "Apply", 7: { 1: fields } },
  };
  const value = storedObject("v1", "Pod", { 1: metadata, 2: { 2: containers } });
  return { request_put: { key: Buffer.from(`/registry/pods/${namespace}/${name}`), value } };
}

const [PER_TRANSACTION, PER_STEP] = [50, 400];

/** Writes keys from number `keys` on until the database has `megabytes`. Returns its size and how many keys it has. */
export async function fill(member, megabytes, putOf, keys = 0) {
  const client = member.client();
  let bytes = 0;
  for (; bytes < megabytes * 1e6; keys += PER_STEP) {
    for (const version of [0, 1]) {
      const transactions = Array.from(
        { length: PER_STEP / PER_TRANSACTION },
        (_, part) => keys + part * PER_TRANSACTION,
      );
      const write = (first) =>
        client.kv.txn({
          success: Array.from({ length: PER_TRANSACTION }, (_, offset) => putOf(first + offset, version)),
        });
      await pMap(transactions, write, { concurrency: 2 });
    }
    bytes = Number((await client.maintenance.status()).dbSize);
  }
  client.close();
  return { keys, bytes };
}

export const fillLikeKubernetes = (member, megabytes) => fill(member, megabytes, makeObject);

/** About 40 MB in two versions: ten times the compressor's window, so that a repeat is of no use to it. */
const POOLED_OBJECTS = 2000;

/**
 * Returns a function that grows the database to a size. Making objects is most of the cost of a fill, so this makes
 * them once and writes them over and over under new keys.
 */
export function quickFiller(member) {
  const pools = [[], []];
  const putOf = (index, version) => {
    const pooled = index % POOLED_OBJECTS;
    const { key, value } = (pools[version][pooled] ??= makeObject(pooled, version).request_put);
    return { request_put: { key: Buffer.from(`${key}-${index}`), value } };
  };
  let filled = { keys: 0 };
  return async (megabytes) => (filled = await fill(member, megabytes, putOf, filled.keys));
}

export const CHANGED_KEYS = 5000;
const CHANGED_BYTES = 2048;

/** Returns a function from a write's number to its key and value: objects of 2 KB, which are updated in turn. */
export function changedObjects() {
  const texts = Array.from({ length: CHANGED_KEYS }, (_, index) =>
    (
      makeObject(index, 0).request_put.value.toString() +
      makeObject(index + CHANGED_KEYS, 1).request_put.value.toString()
    ).slice(0, CHANGED_BYTES - 20),
  );
  return (n) => ({
    key: `/registry/pods/changing/pod-${n % CHANGED_KEYS}`,
    value: `${String(n).padStart(20, "0")}${texts[n % CHANGED_KEYS]}`,
  });
}
