// Copied beside an installed package, then run and type-checked there.
import * as root from "etcdward";
import { busNames, CloudEvent, happeningOf } from "etcdward/contracts";

const event: CloudEvent = CloudEvent.parse({
  specversion: "1.0",
  id: "1",
  source: "test",
  type: "io.etcdward.from.the.future",
  time: "2026-01-01T00:00:00Z",
  data: { cluster: "prod", node: null },
});
const happening = happeningOf(event);

// These fail the check if the declarations have decayed to `any`.
// @ts-expect-error
event.id satisfies number;
// @ts-expect-error
happening?.data.cluster satisfies number | undefined;

const subject: string = busNames(event.data.cluster).allEvents;
console.log(JSON.stringify({ subject, known: happening !== undefined, same: root.CloudEvent === CloudEvent }));
