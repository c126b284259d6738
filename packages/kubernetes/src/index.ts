export { ApiServer, requireApiServer } from "./api-server.ts";
