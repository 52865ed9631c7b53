import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export type Wire = Awaited<ReturnType<typeof startWire>>;

/** A relay between the browser and the server, which a test can cut like a real connection. */
export async function startWire(serverPort: number) {
  const open = new Set<Socket>();
  let isCut = false;

  const relay = createServer({ noDelay: true }, (browser) => {
    if (isCut) return void browser.destroy();
    const server = connect({ port: serverPort, host: "127.0.0.1", noDelay: true });
    browser.pipe(server).pipe(browser);
    open.add(browser);
    browser.on("error", () => {}).on("close", () => open.delete(browser) && server.destroy());
    server.on("error", () => browser.destroy());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  function cut() {
    isCut = true;
    for (const socket of open) socket.destroy();
  }

  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    cut,
    mend() {
      isCut = false;
    },
    close() {
      cut();
      relay.close();
    },
  };
}
