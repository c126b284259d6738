import { expect, test } from "vitest";
import { createS3 } from "./sdk.ts";

test.each([
  ["https://storage.googleapis.com", {}],
  ["https://store.test", { "x-id": "GetObject" }],
])("a request for %s has the query %o", async (endpoint, query) => {
  const s3 = createS3({
    endpoint,
    region: "auto",
    defaultsMode: "legacy",
    credentials: { accessKeyId: "key", secretAccessKey: "secret" },
    // Nothing is sent: the request comes back in the error.
    requestHandler: { handle: (request) => Promise.reject(Object.assign(new Error("unsent"), { request })) },
  });
  const error = await s3
    .calls(new AbortController().signal)
    .get({ Bucket: "bucket", Key: "key" })
    .catch((thrown) => thrown);
  expect(error.request.query).toEqual(query);
});
