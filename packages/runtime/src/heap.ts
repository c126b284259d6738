import { setFlagsFromString } from "node:v8";

/**
 * On a large machine V8 lets garbage grow to several times what is live, and that memory is etcd's too.
 * Code that is loaded afterwards misses the compile cache, so call this late.
 */
export function keepHeapSmall() {
  setFlagsFromString("--heap-growing-percent=30");
  setFlagsFromString("--semi-space-growth-factor=1");
}
