// A module of its own, so that the bundle loads the NATS client only for commands that go over the bus.
export * from "@etcdward/bus";
