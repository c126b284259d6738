// What each etcd release offers to probes.
import { baseName } from "./shell.ts";

export interface Release {
  /** Undefined when the image's tag names no version; such an etcd is taken to be current. */
  version: string | undefined;
  hasLivez: boolean;
  /** Whether /health heeds serializable=true. */
  hasSerializableHealth: boolean;
  /** Whether /health is known to heed exclude=NOSPACE. */
  hasHealthExclude: boolean;
}

export function releaseOf(image: string): Release {
  const [, version, minor, patch] = /^[^:@]*:v?(3\.(\d+)(?:\.(\d+))?)(?![\d.])/.exec(baseName(image)) ?? [];
  const since = (in34: number, in35: number) => {
    if (!version || Number(minor) > 5) return true;
    // A tag such as 3.5 follows the newest patch.
    return Number(minor) >= 4 && Number(patch ?? Infinity) >= (minor === "4" ? in34 : in35);
  };
  return { version, hasLivez: since(29, 11), hasSerializableHealth: since(29, 3), hasHealthExclude: since(23, 0) };
}
