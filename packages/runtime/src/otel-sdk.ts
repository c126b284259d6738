// A module of its own, so that the bundle loads the SDK only when tracing is on.
export { NodeSDK } from "@opentelemetry/sdk-node";
