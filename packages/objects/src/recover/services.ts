// A Service gets its old addresses and ports where they are free, and new ones where they are not.
import type { Failure } from "@etcdward/contracts";
import { type KubeObject, mapAt, mapsAt, remove } from "../encoding/object.ts";
import type { Refusal } from "./cluster.ts";

const changed = (what: string, was: unknown): Failure => ({
  reason: "AddressChanged",
  message: `its ${what} ${JSON.stringify(was)} was not available, so it has another`,
  remedy: "Change whatever uses the old one.",
});

/** Takes what was refused out of the Service. Empty if the refusal was about something else. */
export function giveUpAddresses(service: KubeObject, { fields, message }: Refusal): Failure[] {
  const [spec = {}, warnings] = [mapAt(service, "spec"), [] as Failure[]];
  if (spec["clusterIP"] && spec["clusterIP"] !== "None" && fields.some((field) => field.startsWith("spec.clusterIP"))) {
    warnings.push(changed("clusterIP", spec["clusterIP"]));
    remove(spec, "clusterIP", "clusterIPs");
  }
  for (const [index, port] of mapsAt(spec, "ports").entries()) {
    if (!port["nodePort"] || !fields.includes(`spec.ports[${index}].nodePort`)) continue;
    warnings.push(changed("nodePort", port["nodePort"]));
    remove(port, "nodePort");
  }
  // This one is refused as an internal error, which names no field.
  if (spec["healthCheckNodePort"] && /HealthCheck ?NodePort/i.test(message)) {
    warnings.push(changed("healthCheckNodePort", spec["healthCheckNodePort"]));
    remove(spec, "healthCheckNodePort");
  }
  return warnings;
}
