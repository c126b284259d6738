// Failures that mean the same in every backend. Each backend adds what it was doing, and where.
import { formatDuration, OperatorError } from "@etcdward/contracts";

export const listing = (prefix: string) => (prefix ? `list "${prefix}"` : "list the files");

export const stalled = ({ section, idleTimeout }: { section: string; idleTimeout: number }) =>
  new OperatorError(`nothing moved for ${formatDuration(idleTimeout)}`, {
    reason: "StoreTimeout",
    remedy: `Check the store and the network on the way to it, or raise ${section}.idleTimeout.`,
    retryable: true,
  });

export const notTheStore = (section: string, status: number | undefined) =>
  new OperatorError(`the answer (HTTP ${status}) is not the store's own, and may be a gateway's page`, {
    reason: "StoreUnreachable",
    remedy: `Check that the store is running, that ${section}.endpoint is its address, and any gateway or proxy on the way.`,
    retryable: true,
  });

export const replaced = () =>
  new OperatorError("it has been replaced or deleted since it was listed", {
    reason: "StoreRefused",
    remedy: "List the snapshots, and try again.",
  });
