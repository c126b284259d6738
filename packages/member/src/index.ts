export type { Undelivered } from "./backlog.ts";
export { changeLocalCopies } from "./changes.ts";
export { attemptUpload } from "./delivery.ts";
export { layoutOf } from "./layout.ts";
export { type Member, openMember } from "./member.ts";
export { saveSnapshot } from "./save.ts";
export { sweepDisk } from "./sweep.ts";
