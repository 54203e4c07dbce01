// Stands in front of the console's proxy, for traffic that the API server could not make on two cores.
import { once } from "node:events";
import http from "node:http";
import { setTimeout } from "node:timers/promises";

import { WebSocketServer } from "ws";

/**
 * `answer` may give `{ type, body }` for an address. All other requests pass through.
 * Every watch ends here: it hears only the events given to `send`, and only if it is of the whole cluster.
 */
export async function startRelay(cluster, answer = () => undefined) {
  const real = new URL(cluster.address);
  const server = http.createServer((request, response) => {
    const own = answer(new URL(request.url, real));
    if (own) return response.writeHead(200, { "content-type": own.type }).end(own.body);
    const headers = { ...request.headers, host: real.host, origin: real.origin };
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(http.request(real.origin + request.url, { method: request.method, headers }, relay));
  });
  const [sockets, watches] = [new WebSocketServer({ server }), {}];
  sockets.on("connection", (socket, { url }) => {
    const { pathname, searchParams } = new URL(url, real);
    if (!pathname.includes("/namespaces/") && !searchParams.has("fieldSelector")) {
      watches[pathname.split("/").at(-1)] = socket;
    }
    setTimeout(searchParams.get("timeoutSeconds") * 1000, null, { ref: false }).then(() => socket.close());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${real.pathname}`,
    send: (plural, event) => watches[plural]?.send(event),
    stop() {
      sockets.clients.forEach((socket) => socket.terminate());
      server.close().closeAllConnections();
    },
  };
}
