export { createAgent } from "./agent.ts";
