// Loaded on the first call to the store, so that commands which never make one do not pay for the SDK.
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  ListObjectsCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  type S3ClientConfig,
  UploadPartCommand,
} from "@aws-sdk/client-s3";
import { QuickReads } from "./quick-reads.ts";
import type { Transport } from "./transport.ts";

export { createTransport } from "./transport.ts";

type Input<Command extends new (input: never) => unknown> = ConstructorParameters<Command>[0] & {};

/** The SDK's own class of this kind would bundle all of its hundred commands. */
export function createS3(config: S3ClientConfig & { endpoint?: string | undefined; requestHandler: Transport }) {
  const client = new S3Client(config);
  const quickReads = new QuickReads(config.requestHandler, async () => ({
    credentials: await client.config.credentials(),
    nowMs: Date.now() + client.config.systemClockOffset,
  }));
  // The SDK names the operation in a parameter that S3 does not need and Google refuses.
  if (config.endpoint && new URL(config.endpoint).hostname.endsWith(".googleapis.com")) {
    client.middlewareStack.add(
      (next) => (call) => {
        delete (call.request as { query: Record<string, unknown> }).query["x-id"];
        return next(call);
      },
      { step: "build" },
    );
  }
  const calls = (abortSignal: AbortSignal) => {
    const options = { abortSignal };
    return {
      quickReads,
      listV2: (input: Input<typeof ListObjectsV2Command>) => client.send(new ListObjectsV2Command(input), options),
      listV1: (input: Input<typeof ListObjectsCommand>) => client.send(new ListObjectsCommand(input), options),
      head: (input: Input<typeof HeadObjectCommand>) => client.send(new HeadObjectCommand(input), options),
      get: (input: Input<typeof GetObjectCommand>) => client.send(new GetObjectCommand(input), options),
      put: (input: Input<typeof PutObjectCommand>) => client.send(new PutObjectCommand(input), options),
      delete: (input: Input<typeof DeleteObjectCommand>) => client.send(new DeleteObjectCommand(input), options),
      start: (input: Input<typeof CreateMultipartUploadCommand>) =>
        client.send(new CreateMultipartUploadCommand(input), options),
      putPart: (input: Input<typeof UploadPartCommand>) => client.send(new UploadPartCommand(input), options),
      complete: (input: Input<typeof CompleteMultipartUploadCommand>) =>
        client.send(new CompleteMultipartUploadCommand(input), options),
      abort: (input: Input<typeof AbortMultipartUploadCommand>) =>
        client.send(new AbortMultipartUploadCommand(input), options),
      listOpen: (input: Input<typeof ListMultipartUploadsCommand>) =>
        client.send(new ListMultipartUploadsCommand(input), options),
    };
  };
  return { calls, destroy: () => client.destroy() };
}

export type S3 = ReturnType<typeof createS3>;
export type S3Calls = ReturnType<S3["calls"]>;
