// The cluster that objects are brought back to: its URLs, from its own discovery, and what its refusals mean.
import { OperatorError } from "@etcdward/contracts";
import type { ApiServer } from "@etcdward/kubernetes";
import { sleep } from "@etcdward/runtime";
import {
  groupOf,
  type Json,
  type JsonMap,
  type KubeObject,
  mapsAt,
  parseJson,
  textAt,
  toJson,
} from "../encoding/object.ts";
import { isSecret } from "../look/secrets.ts";

/** Owns the fields of a new object until its old owners are given back, and so marks one that is not finished. */
export const FIELD_MANAGER = "etcdward-recover";
/** An admission webhook may take 30 s. */
const TIMEOUT_MS = 45_000;
const [BUSY_TRIES, BUSY_PAUSE_MS] = [5, 1000];
const MAX_MESSAGE_LENGTH = 1000;
const AGAIN = "run the same command again: it leaves alone what is there";

export type Address = Pick<KubeObject, "apiVersion" | "kind"> & {
  metadata: { name: string; namespace?: string | undefined };
};

export class Refusal extends OperatorError {
  readonly status: number;
  /** The fields that the server found fault with. */
  readonly fields: string[];

  /** A server may quote the value that it refuses, and a webhook anything, so of a Secret's only the known parts are told. */
  constructor(status: number, body: Json | undefined, isAboutSecret: boolean) {
    const said = textAt(body, "message") ?? "";
    const fields = mapsAt(body, "details", "causes").flatMap((cause) => textAt(cause, "field") ?? []);
    const safe =
      /exceeded quota: [\w.-]+|cannot \w+ resource "secrets"|admission webhook "[\w.-]+"|ValidatingAdmissionPolicy '[\w.-]+'/;
    const parts = [safe.exec(said)?.[0] ?? fields.join(", "), "the rest is hidden, since it may quote the Secret"];
    const text = isAboutSecret ? parts.filter(Boolean).join("; ") : said.slice(0, MAX_MESSAGE_LENGTH);
    const [reason, remedy] =
      status === 401 || /cannot \w+ (resource|path)|not currently held/.test(said)
        ? ["KubernetesAccessDenied", `Use a kubeconfig or --context that may get, create and patch it, and ${AGAIN}.`]
        : status < 500
          ? ["KubernetesRefused", `Deal with that, and ${AGAIN}.`]
          : ["KubernetesFailed", `Once the API server and its webhooks work, ${AGAIN}.`];
    super(`the API server answered ${status}${text && `: ${text}`}`, { reason, remedy });
    this.status = status;
    this.fields = fields;
  }
}

const rootOf = (apiVersion: string) =>
  `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion.split("/").map(encodeURIComponent).join("/")}`;

export class Cluster {
  readonly #server: ApiServer;
  readonly #showSecrets: boolean;
  readonly #signal: AbortSignal;
  readonly #resources = new Map<string, JsonMap[]>();

  constructor(server: ApiServer, showSecrets: boolean, signal: AbortSignal) {
    this.#server = server;
    this.#showSecrets = showSecrets;
    this.#signal = signal;
  }

  /** Undefined for a GET of something that is not there. */
  async #call(method: "GET" | "POST" | "PATCH", path: string, sent?: { body: object; isSecret: boolean }) {
    const contentType = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const request = {
      method,
      path,
      what: "the cluster",
      payload: sent && toJson(sent.body),
      contentType,
      timeoutMs: TIMEOUT_MS,
    };
    for (let tries = 1; ; tries++) {
      const { status, body } = await this.#server.exchange(request, this.#signal);
      if (status === 404 && method === "GET") return undefined;
      if (status === 429 && tries < BUSY_TRIES) {
        await sleep(BUSY_PAUSE_MS * tries, this.#signal);
        continue;
      }
      let answer: Json | undefined;
      try {
        answer = parseJson(body);
      } catch {
        throw new Refusal(
          Math.max(status, 500),
          { message: "its answer is not JSON, so something else may have answered" },
          false,
        );
      }
      if (status < 300) return answer;
      throw new Refusal(status, answer, Boolean(sent?.isSecret) && !this.#showSecrets);
    }
  }

  /** Fails unless the server answers, and takes the credentials. */
  async check() {
    if (!(await this.#call("GET", "/api/v1")))
      throw new Refusal(404, { message: "it is no Kubernetes API server" }, false);
  }

  async #resourceIn(apiVersion: string, kind: string) {
    const find = () =>
      this.#resources.get(apiVersion)?.find((each) => each["kind"] === kind && !textAt(each, "name")?.includes("/"));
    // A new CRD adds to what is served.
    if (!find()) this.#resources.set(apiVersion, mapsAt(await this.#call("GET", rootOf(apiVersion)), "resources"));
    const found = find();
    return found && { apiVersion, plural: textAt(found, "name") ?? "", namespaced: found["namespaced"] === true };
  }

  /** In the version given if that is served, or else in the one that the server prefers. Undefined if in none. */
  async resourceOf({ apiVersion, kind }: Pick<Address, "apiVersion" | "kind">) {
    const [asStored, group] = [await this.#resourceIn(apiVersion, kind), groupOf(apiVersion)];
    if (asStored || !group) return asStored;
    for (const version of mapsAt(await this.#call("GET", `/apis/${encodeURIComponent(group)}`), "versions")) {
      const found = await this.#resourceIn(textAt(version, "groupVersion") ?? "", kind);
      if (found) return found;
    }
    return undefined;
  }

  async #locate(address: Address) {
    const resource = await this.resourceOf(address);
    if (!resource) return undefined;
    const { name, namespace = "" } = address.metadata;
    const within = resource.namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : "";
    const collection = `${rootOf(resource.apiVersion)}${within}/${encodeURIComponent(resource.plural)}`;
    return { apiVersion: resource.apiVersion, collection, path: `${collection}/${encodeURIComponent(name)}` };
  }

  async #require(object: KubeObject) {
    const place = await this.#locate(object);
    if (place) return place;
    throw new OperatorError(`the cluster serves no ${object.kind} in ${object.apiVersion}, nor in another version`, {
      reason: "KindNotServed",
      remedy: `Install its CRD or switch on its API, and ${AGAIN}.`,
    });
  }

  async get(address: Address): Promise<KubeObject | undefined> {
    const place = await this.#locate(address);
    return place && ((await this.#call("GET", place.path)) as KubeObject | undefined);
  }

  /** Strictly, so that a field which this server does not know is refused and not dropped. */
  async create(object: KubeObject): Promise<KubeObject> {
    const { apiVersion, collection } = await this.#require(object);
    const path = `${collection}?fieldValidation=Strict&fieldManager=${FIELD_MANAGER}`;
    return (await this.#call("POST", path, {
      body: { ...object, apiVersion },
      isSecret: isSecret(object),
    })) as KubeObject;
  }

  /** It fails with status 409 if the object has changed since it was read. */
  async patch(live: KubeObject, { metadata, ...rest }: JsonMap & { metadata?: JsonMap }) {
    const body = { ...rest, metadata: { ...metadata, resourceVersion: live.metadata.resourceVersion } };
    await this.#call("PATCH", `${(await this.#require(live)).path}?fieldManager=${FIELD_MANAGER}`, {
      body,
      isSecret: isSecret(live),
    });
  }
}
