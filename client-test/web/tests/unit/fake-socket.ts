import { webcrypto } from "node:crypto";

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  Error_Code as Code,
  ServerMessageSchema,
} from "busbar/v1/protocol_pb";

import { frame } from "../../src/net/framing";

type Message = MessageInitShape<typeof ServerMessageSchema>["message"];

/** Stands in for a WebSocket, and lets a test be the server. */
export class FakeSocket {
  static all: FakeSocket[] = [];
  onopen?: () => void;
  onclose?: () => void;
  onmessage?: (event: { data: ArrayBufferLike }) => void;
  /** Such as "1 join world" and "2 view". */
  readonly heard: string[] = [];
  isClosed = false;

  constructor(readonly url: string) {
    FakeSocket.all.push(this);
  }

  send(bytes: Uint8Array): void {
    const { message } = fromBinary(ClientMessageSchema, bytes.subarray(4));
    if (message.case !== "request") return;
    const { number, request } = message.value;
    const world = request.case === "join" ? request.value.world : "";
    this.heard.push([number, request.case, world].join(" ").trim());
  }

  close(): void {
    this.isClosed = true;
  }

  say(message: Message): void {
    const payload = toBinary(ServerMessageSchema, create(ServerMessageSchema, { message }));
    this.onmessage?.({ data: frame(payload).buffer });
  }

  /** Welcomes the client and lets it join. */
  admit(maxWaitingRequests = 1024): void {
    this.onopen?.();
    this.say({
      case: "welcome",
      value: { maxWaitingRequests, maxWaitingEdits: 1024, idleSeconds: 120 },
    });
    this.say({
      case: "reply",
      value: { number: 1n, result: { case: "joined", value: { world: "earth" } } },
    });
  }

  reply(number: bigint): void {
    this.say({ case: "reply", value: { number } });
  }

  redirect(url: string): void {
    this.say({
      case: "disconnect",
      value: { code: Code.UNAVAILABLE, redirect: { node: "b", url } },
    });
  }
}

/** Runs `body` with fake sockets, and with timeouts that fire only when it calls `nextTimeout`. */
export function withFakes(body: (nextTimeout: () => void) => void): void {
  const { setTimeout, clearTimeout, WebSocket } = globalThis;
  const timeouts = new Set<{ action: () => void; at: number }>();
  let now = 0;
  FakeSocket.all = [];
  // Node 18 has it only as a module.
  if (!Reflect.has(globalThis, "crypto")) Object.assign(globalThis, { crypto: webcrypto });
  Object.assign(globalThis, {
    WebSocket: FakeSocket,
    setTimeout: (action: () => void, ms: number) => {
      const timeout = { action, at: now + ms };
      timeouts.add(timeout);
      return timeout;
    },
    clearTimeout: (timeout: never) => timeouts.delete(timeout),
  });
  try {
    body(() => {
      const [first] = [...timeouts].sort((a, b) => a.at - b.at);
      if (!first) throw new Error("no timeout is set");
      timeouts.delete(first);
      now = first.at;
      first.action();
    });
  } finally {
    Object.assign(globalThis, { setTimeout, clearTimeout, WebSocket });
  }
}
