import { hash } from "node:crypto";
import type { Config } from "@etcdward/config";
import type { Manifest } from "@etcdward/contracts";

/** A manifest has to fit in an event. With more recipients it names none, and they count as unknown. */
const MOST_NAMED = 200;
const LONGEST_NAMED = 100;

/** As manifests and reports name it. A post-quantum recipient has 2,000 characters, so it goes by its digest. */
export const recipientLabel = (recipient: string) =>
  recipient.length > LONGEST_NAMED ? `sha256:${hash("sha256", recipient)}` : recipient;

export const recipientsOf = ({ encryption: { recipients } }: Config): Pick<Manifest, "recipients"> =>
  recipients.length > 0 && recipients.length <= MOST_NAMED ? { recipients: recipients.map(recipientLabel) } : {};
