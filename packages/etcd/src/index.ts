export { EtcdClient, type MemberStatus } from "./client.ts";
