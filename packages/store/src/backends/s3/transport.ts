import { buildQueryString } from "@smithy/core/protocols";
import { notTheStore } from "../failures.ts";
import { createHttp, type HttpOptions, type HttpRequest } from "../http.ts";
import { mayBeStoresSuccess } from "./authorship.ts";

type SignedRequest = HttpRequest & { query?: Record<string, string | string[] | null> };

/** A request handler for the S3 client. */
export function createTransport(options: HttpOptions, onAnswer: (headers: Record<string, string>) => void) {
  const http = createHttp(options);
  const requests = new WeakMap<object, SignedRequest>();
  return {
    requestOf: (body: object) => requests.get(body),
    async handle(signed: SignedRequest, { abortSignal }: { abortSignal?: AbortSignal } = {}) {
      const query = buildQueryString(signed.query ?? {});
      const response = await http.send({ ...signed, path: signed.path + (query && `?${query}`) }, abortSignal);
      const { statusCode, headers, body } = response;
      if (statusCode < 300 && !mayBeStoresSuccess(signed, statusCode, headers)) {
        body.destroy();
        throw notTheStore(options.section, statusCode);
      }
      onAnswer(headers);
      requests.set(body, signed);
      return { response };
    },
    destroy: () => http.destroy(),
  };
}

export type Transport = ReturnType<typeof createTransport>;
