// A module of its own, so that the bundle loads it only where a distribution is set.
export { withDistribution } from "@etcdward/distribution";
