import net from "node:net";
import tls from "node:tls";

import type { Socket, SocketListener } from "./platform.js";

const defaultPort = 7420;

export function openTcp(url: URL, listener: SocketListener, ca?: string): Socket {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = url.port === "" ? defaultPort : Number(url.port);
  const servername = net.isIP(host) ? undefined : host;
  const socket =
    url.protocol === "tls:" ? tls.connect({ host, port, servername, ca }) : net.connect(port, host);
  let cause: unknown;
  socket.setNoDelay(true);
  socket.on("data", (bytes: Uint8Array) => listener.onData(bytes));
  socket.on("error", (error: Error) => (cause = error));
  socket.on("close", () => listener.onClose(cause));
  return { send: (bytes) => socket.write(bytes), close: () => socket.destroy() };
}
