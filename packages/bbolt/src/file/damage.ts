import { OperatorError } from "@etcdward/contracts";

/** `fault` names pages and sizes only. Stored bytes may be secrets, so they appear in no message and no cause. */
export const damaged = (path: string, fault: string) =>
  new OperatorError(`the database in ${path} is damaged: ${fault}`, {
    reason: "Damaged",
    remedy: "Use another copy of this snapshot, or an older snapshot.",
  });

export const notASnapshot = (path: string, why: string) =>
  new OperatorError(`${path} is not an etcd snapshot: ${why}`, {
    reason: "NotASnapshot",
    remedy: "Name a file written by `etcdward save` or `etcdctl snapshot save`.",
  });
