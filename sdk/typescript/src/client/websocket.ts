import { Error_Code as Code } from "busbar/protocol";

import { BusbarError } from "./error.js";
import type { Socket, SocketListener } from "./platform.js";
import { isTcp } from "./route.js";

export function openWebSocket(url: URL, listener: SocketListener): Socket {
  if (isTcp(url)) throw new BusbarError(Code.UNSUPPORTED, "only Node has TCP: use a ws:// address");
  if (typeof WebSocket === "undefined") {
    throw new BusbarError(Code.UNSUPPORTED, "there is no WebSocket here: use a tcp:// address");
  }
  const socket = new WebSocket(url);
  const unsent: Uint8Array[] = [];
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    for (const bytes of unsent.splice(0)) socket.send(bytes);
  };
  socket.onmessage = ({ data }) => listener.onData(new Uint8Array(data as ArrayBuffer));
  // Node's WebSocket reports a refused connection only as an error.
  socket.onclose = socket.onerror = () => listener.onClose();
  return {
    send(bytes) {
      if (socket.readyState === WebSocket.CONNECTING) unsent.push(bytes);
      else socket.send(bytes);
    },
    close: () => socket.close(),
  };
}
