import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** An HTTP server that has its address before it is told what to answer. */
export async function listenOnLoopback() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}

export async function freePort(): Promise<number> {
  const { url, close } = await listenOnLoopback();
  close();
  return Number(new URL(url).port);
}
