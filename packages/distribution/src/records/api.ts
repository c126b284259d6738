// The Kubernetes calls that the mirror makes.
import { OperatorError } from "@etcdward/contracts";
import type { ApiServer } from "@etcdward/kubernetes";
import * as z from "zod";
import type { Program } from "../snapshot-file.ts";
import type { WantedRecord } from "./wanted.ts";

const PATH = "/apis/k3s.cattle.io/v1/etcdsnapshotfiles";
const TYPE = { apiVersion: "k3s.cattle.io/v1", kind: "ETCDSnapshotFile" };
const RECORDS = {
  what: "ETCDSnapshotFile records",
  grant: "list, create, update and delete on etcdsnapshotfiles.k3s.cattle.io",
};
/** Rancher's metadata can make each record large, and each call has only seconds. */
const PAGE_SIZE = 100;

export const StringMap = z.record(z.string(), z.string());

/** Anybody may have written it, so nothing is demanded that the API server does not ensure. */
const PresentRecord = z.object({
  metadata: z.looseObject({
    name: z.string(),
    uid: z.string(),
    labels: StringMap.optional(),
    annotations: StringMap.optional(),
    deletionTimestamp: z.string().optional(),
  }),
  spec: z
    .object({
      snapshotName: z.string().default(""),
      nodeName: z.string().default(""),
      location: z.string().default(""),
      metadata: StringMap.nullish(),
      s3: z.object({}).nullish(),
    })
    .prefault({}),
  status: z.object({ error: z.object({ time: z.string().nullish() }).nullish() }).nullish(),
});
export type PresentRecord = z.infer<typeof PresentRecord>;

const Page = z.object({ metadata: z.object({ continue: z.string().optional() }), items: z.array(PresentRecord) });

const notDefined = () =>
  new OperatorError("the API server does not serve etcdsnapshotfiles.k3s.cattle.io", {
    reason: "ResourceNotDefined",
    remedy:
      "k3s and RKE2 define it since their 2023-11 releases. Elsewhere, apply their CRD or unset kubernetes.snapshotRecords.",
  });

export class RecordsApi {
  readonly #api: ApiServer;

  constructor(api: ApiServer) {
    this.#api = api;
  }

  /** Everybody's records. Not from the API server's cache, where one just written could seem to have been deleted. */
  async list(signal: AbortSignal): Promise<PresentRecord[]> {
    const records: PresentRecord[] = [];
    let cursor = "";
    do {
      const path = `${PATH}?limit=${PAGE_SIZE}&continue=${encodeURIComponent(cursor)}`;
      const page = await this.#api.read({ ...RECORDS, path }, Page, signal);
      if (!page) throw notDefined();
      records.push(...page.items);
      cursor = page.metadata.continue ?? "";
    } while (cursor);
    return records;
  }

  /** The resource has no status subresource, so the status goes in the same call. */
  async create(record: WantedRecord, signal: AbortSignal) {
    const answer = await this.#api.send(
      { ...RECORDS, method: "POST", path: PATH, body: { ...TYPE, ...record } },
      signal,
    );
    if (answer === undefined) throw notDefined();
  }

  /** Keeps the finalizers, labels and annotations of others. The listed resourceVersion guards against a race. */
  async update({ metadata: before }: PresentRecord, record: WantedRecord, signal: AbortSignal) {
    const metadata = {
      ...before,
      labels: { ...before.labels, ...record.metadata.labels },
      annotations: { ...before.annotations, ...record.metadata.annotations },
    };
    const body = { ...TYPE, ...record, metadata };
    await this.#api.send({ ...RECORDS, method: "PUT", path: `${PATH}/${before.name}`, body }, signal);
  }

  /** The uid spares a record that k3s has put in its place since the listing. */
  async delete({ metadata: { name, uid } }: PresentRecord, signal: AbortSignal) {
    const body = { apiVersion: "v1", kind: "DeleteOptions", preconditions: { uid } };
    await this.#api.send({ ...RECORDS, method: "DELETE", path: `${PATH}/${name}`, body }, signal);
  }

  /** What k3s would store beside a snapshot taken now. */
  async readExtraMetadata(program: Program, signal: AbortSignal) {
    const name = `${program}-etcd-snapshot-extra-metadata`;
    const call = {
      path: `/api/v1/namespaces/kube-system/configmaps/${name}`,
      what: `the ConfigMap kube-system/${name}`,
      grant: `get on the ConfigMap kube-system/${name}`,
    };
    return (await this.#api.read(call, z.object({ data: StringMap.optional() }), signal))?.data;
  }
}
