import { type Listeners, readListeners } from "./listeners.ts";
import type { Manifest, Path } from "./manifest.ts";
import { readSettings, type Settings } from "./settings.ts";
import { type Release, releaseOf } from "./versions.ts";
import { type Address, type Container, findWorkloads, type Workload } from "./workloads.ts";

/** A container that runs an etcd server, with all that decides whether its probes work. */
export interface EtcdContainer {
  path: Path;
  workload: Workload;
  container: Container;
  /** The pod's other containers, which share its ports. */
  neighbours: Container[];
  hostNetwork: boolean;
  settings: Settings;
  listeners: Listeners;
  release: Release;
}

export function findEtcdContainers(manifest: Manifest): EtcdContainer[] {
  return findWorkloads(manifest).flatMap((workload) =>
    workload.containers.flatMap((container, index) => {
      const path = [...workload.path, "containers", index];
      const settings = readSettings(container, path);
      if (!settings) return [];
      const image = container.image ?? "";
      return {
        path,
        workload,
        container,
        neighbours: [...workload.containers.toSpliced(index, 1), ...workload.initContainers],
        hostNetwork: workload.hostNetwork ?? false,
        settings,
        listeners: readListeners(settings, image),
        release: releaseOf(image),
      };
    }),
  );
}

/** kubelet looks a port's name up in the probed container alone. */
export function portOf({ container }: EtcdContainer, { port }: Address): number | undefined {
  if (typeof port === "number") return port;
  const named = container.ports.find(({ name }) => port && name === port)?.containerPort;
  return named ?? (/^\d+$/.test(port ?? "") ? Number(port) : undefined);
}
