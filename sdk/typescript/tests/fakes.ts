import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  Error_Code as Code,
  type ReplySchema,
  type Request,
  ServerMessageSchema,
} from "busbar/protocol";

import { frame } from "../src/client/framing.js";
import type { Socket, SocketListener } from "../src/client/platform.js";

type Message = MessageInitShape<typeof ServerMessageSchema>["message"];

/** Lets a test be the server. */
export class FakeSocket implements Socket {
  readonly requests: Request[] = [];
  isClosed = false;

  constructor(
    readonly url: string,
    readonly listener: SocketListener,
  ) {}

  /** Such as "1 join world" and "2 view". */
  get heard(): string[] {
    return this.requests.map(({ number, request }) =>
      [number, request.case, request.case === "join" ? request.value.world : ""].join(" ").trim(),
    );
  }

  send(bytes: Uint8Array): void {
    const { message } = fromBinary(ClientMessageSchema, bytes.subarray(4));
    if (message.case === "request") this.requests.push(message.value);
  }

  close(): void {
    this.isClosed = true;
  }

  say(message: Message): void {
    const payload = toBinary(ServerMessageSchema, create(ServerMessageSchema, { message }));
    this.listener.onData(frame(payload));
  }

  welcome(maxWaitingRequests = 1024): void {
    const limits = { maxWaitingEdits: 1024, maxFrameBytes: 4096, maxViewRadius: 8 };
    this.say({ case: "welcome", value: { ...limits, maxWaitingRequests, idleSeconds: 120 } });
  }

  /** Welcomes the client and lets it join. */
  admit(maxWaitingRequests?: number): void {
    this.welcome(maxWaitingRequests);
    this.reply(1n, { case: "joined", value: { world: "earth" } });
  }

  reply(number: bigint, result?: MessageInitShape<typeof ReplySchema>["result"]): void {
    this.say({ case: "reply", value: { number, result } });
  }

  redirect(url: string): void {
    const redirect = { node: "b", url };
    this.say({ case: "disconnect", value: { code: Code.UNAVAILABLE, redirect } });
  }
}

/** While it is installed, timeouts fire only when a test lets time pass. */
export class FakeClock {
  now = 0;
  private readonly timeouts = new Set<{ action: () => void; at: number }>();

  /** Gives a function that puts the real clock back. */
  install(): () => void {
    const { setTimeout, clearTimeout } = globalThis;
    const now = Date.now.bind(Date);
    Date.now = () => this.now;
    Object.assign(globalThis, {
      setTimeout: (action: () => void, ms: number) => {
        const timeout = { action, at: this.now + ms };
        this.timeouts.add(timeout);
        return timeout;
      },
      clearTimeout: (timeout: never) => this.timeouts.delete(timeout),
    });
    return () => {
      Object.assign(globalThis, { setTimeout, clearTimeout });
      Date.now = now;
    };
  }

  fireNext(): void {
    const [first] = [...this.timeouts].sort((a, b) => a.at - b.at);
    if (!first) throw new Error("no timeout is set");
    this.timeouts.delete(first);
    this.now = first.at;
    first.action();
  }
}
