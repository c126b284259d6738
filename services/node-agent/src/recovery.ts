// A module of its own, so that only an agent that drills loads the readers.
export { drillSnapshot, isDamage, openWorkspace, sweepWorkspaces } from "@etcdward/recovery";
