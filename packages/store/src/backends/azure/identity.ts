// Loaded only for a destination that has neither a key nor a SAS.
import { ManagedIdentityCredential, type TokenCredential, WorkloadIdentityCredential } from "@azure/identity";
import type { AzureSettings } from "@etcdward/config";
import { configError, messageOf, OperatorError } from "@etcdward/contracts";
import { abortable, Scope } from "@etcdward/runtime";
import { stalled } from "../failures.ts";

/** The pod's workload identity, or else the machine's. The SDK's default chain would also run developers' tools. */
export function identityOf(settings: AzureSettings): TokenCredential {
  const { section, clientId, endpoint, idleTimeout } = settings;
  if (endpoint?.startsWith("http:")) {
    throw configError(
      "an identity's token is not sent over plain HTTP",
      `Start ${section}.endpoint with https://, or set ${section}.accountKey or ${section}.sasToken.`,
    );
  }
  const options = clientId ? { clientId } : {};
  let credential: TokenCredential | undefined;
  return {
    async getToken(scopes) {
      // Calls share a token, so none of their signals may end the request for it.
      using scope = new Scope(new AbortController().signal, idleTimeout, () => stalled(settings));
      try {
        credential ??= process.env["AZURE_FEDERATED_TOKEN_FILE"]
          ? new WorkloadIdentityCredential(options)
          : new ManagedIdentityCredential(options);
        return await abortable(credential.getToken(scopes, { abortSignal: scope.signal }), scope.signal);
      } catch (error) {
        throw new OperatorError(`no identity gave a token (${messageOf(error).split("\n")[0]?.slice(0, 300)})`, {
          reason: "NoCredentials",
          remedy: `Set ${section}.accountKey or ${section}.sasToken, or give this machine or pod an identity. ${section}.clientId chooses among several.`,
          // The service that hands out tokens has outages of its own.
          retryable: true,
        });
      }
    },
  };
}
