import type { DestinationSettings } from "@etcdward/config";
import type { ObjectStore } from "../object-store.ts";
import { AzureStore } from "./azure/store.ts";
import { DirectoryStore } from "./directory/store.ts";
import { S3Store } from "./s3/store.ts";

/** Keys are whole keys of the bucket or container, or relative to the directory. Nothing is touched before a call. */
export function openStore(settings: DestinationSettings): ObjectStore {
  if (settings.type === "s3") return new S3Store(settings);
  return settings.type === "azure" ? new AzureStore(settings) : new DirectoryStore(settings);
}
