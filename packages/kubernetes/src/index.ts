export { ApiServer, requireApiServer } from "./api-server.ts";
export { toApiTime } from "./time.ts";
