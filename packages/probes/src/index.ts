export { LARGEST_MANIFEST_BYTES } from "./manifest.ts";
export { checkManifest, fixManifest } from "./review.ts";
