import { type CloudEvent, payloadOf, snapshotName } from "@etcdward/contracts";

/** As long as k3s keeps a failure's record. */
const FAILURE_LIFE_MS = 24 * 3_600_000;
/** Each record is a write to the etcd that may be the cause of the failures. */
export const MAX_FAILURES = 50;
const LONGEST_MESSAGE = 1000;

export interface FailedCopy {
  name: string;
  /** The node that tried. */
  node: string;
  step: "save" | "upload";
  atMs: number;
  message: string;
}

/** The absolute value keeps a node's wrong clock from making a record that never expires. */
export const hasExpired = (failedAtMs: number, nowMs: number) => !(Math.abs(nowMs - failedAtMs) < FAILURE_LIFE_MS);

/** The newest failures that no later event has made good. Reading the last day's events again rebuilds it. */
export class Failures {
  static readonly LOOK_BACK_MS = FAILURE_LIFE_MS;
  /** Grows with every change. */
  changes = 0;
  readonly #failed = new Map<string, FailedCopy>();

  list = () => [...this.#failed.values()];

  /** Throws for an event whose data is malformed. */
  note(event: CloudEvent) {
    const { node } = event.data;
    const payload = payloadOf(event);
    const atMs = Date.parse(event.time);
    // k3s knows of one bucket, which is the destination s3.
    if ((event.data["destination"] ?? "s3") !== "s3") return;
    if (payload?.type === "snapshot.uploaded") this.#forgetUpload(payload.data.snapshot);
    if (payload?.type === "snapshot.deleted" && payload.data.location.startsWith("s3:"))
      this.#forgetUpload(payload.data.snapshot);
    if (node === null) return;
    if (payload?.type === "snapshot.failed") {
      // A failed save never got a name. This is the one that k3s would have tried.
      const name = snapshotName(payload.data.series, node, Math.floor(atMs / 1000), "none");
      this.#add({ name, node, step: "save", atMs, message: explain(payload.data) });
    } else if (payload?.type === "upload.failed" || payload?.type === "upload.abandoned") {
      this.#add({ name: payload.data.snapshot, node, step: "upload", atMs, message: explain(payload.data) });
    }
  }

  #add(failure: FailedCopy) {
    const key = `${failure.step}/${failure.name}`;
    this.#failed.delete(key);
    this.#failed.set(key, failure);
    for (const oldest of [...this.#failed.keys()].slice(0, -MAX_FAILURES)) this.#failed.delete(oldest);
    this.changes++;
  }

  #forgetUpload(name: string) {
    if (this.#failed.delete(`upload/${name}`)) this.changes++;
  }
}

const explain = ({ message, remedy }: { message: string; remedy: string }) =>
  `${message.replace(/\.$/, "")}. ${remedy}`.slice(0, LONGEST_MESSAGE).toWellFormed();
