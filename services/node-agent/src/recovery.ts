// A module of its own, so that only an agent that drills loads the readers.
export { drillMoment, drillSnapshot, isDamage } from "@etcdward/recovery";
