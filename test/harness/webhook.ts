import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "./listener.ts";

/** A receiver of notifications. It keeps each body that it accepts, and answers `webhook.status`. */
export async function startWebhook(world) {
  const webhook = { bodies: [], refused: 0, status: 200 };
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : {};
    if (webhook.status === 200) webhook.bodies.push(body);
    else webhook.refused++;
    response.writeHead(webhook.status).end();
  });
  return Object.assign(webhook, {
    url: `${await listen(world, server)}/hook/s3cr3t`,
    /** Of CloudEvents, as in `opened DataLost`. */
    heard: () => webhook.bodies.map(({ type, data }) => `${type.split(".").at(-1)} ${data.reason}`),
  });
}
