export { EtcdClient, type MemberStatus } from "./client.ts";
export { Observer } from "./observer.ts";
export { observeMembers } from "./observe-members.ts";
export { estimateLiveBytes } from "./live-size.ts";
export { leaseOf, type WatchEvent } from "./watch-stream.ts";
export { openRelay } from "./relay.ts";
export { surveyMembers, waysTo } from "./survey-members.ts";
