export { ApiServer, requireApiServer } from "./api-server.ts";
export { callersKubeconfig } from "./kubeconfig.ts";
