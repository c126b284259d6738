export { EtcdClient, type MemberStatus } from "./client.ts";
export { Observer } from "./observer.ts";
