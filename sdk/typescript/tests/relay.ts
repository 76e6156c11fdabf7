import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A link to a loopback port that a test can slow down, make deaf and cut. */
export class Relay {
  /** In each direction. */
  delayMs = 0;
  /** What the server sends is lost, until the link is cut. */
  isDeaf = false;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer((client) => {
    const server = connect(this.target, "127.0.0.1");
    this.forward(client, server, () => false);
    this.forward(server, client, () => this.isDeaf);
  });

  private constructor(private readonly target: number) {}

  static async to(port: number): Promise<Relay> {
    const relay = new Relay(port);
    await once(relay.listener.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get port(): number {
    return (this.listener.address() as AddressInfo).port;
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
    this.isDeaf = false;
  }

  stop(): void {
    this.listener.close();
    this.cut();
  }

  private forward(from: Socket, to: Socket, isLost: () => boolean): void {
    this.sockets.add(from.setNoDelay(true));
    from.on("data", (bytes) => {
      if (!isLost()) setTimeout(() => to.write(bytes), this.delayMs);
    });
    from.on("error", () => to.destroy());
    from.on("close", () => {
      this.sockets.delete(from);
      setTimeout(() => to.end(), this.delayMs);
    });
  }
}
