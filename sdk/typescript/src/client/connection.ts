import { fromBinary } from "@bufbuild/protobuf";
import {
  type Error as ErrorMessage,
  Error_Code as Code,
  type Redirect,
  type ServerMessage,
  ServerMessageSchema,
} from "busbar/protocol";

import { BusbarError, errorOf } from "./error.js";
import { FrameReader } from "./framing.js";
import type { OpenSocket, Socket } from "./platform.js";

const pingMs = 5000;
/** A connection is dead once so many pings in a row have brought no message. */
const maxSilentPings = 4;
/** Trying again may cure these. */
const passingCodes = [Code.BUSY, Code.UNAVAILABLE];

/** Why a connection ended, by what is to be done about it. */
export type Ending =
  | { readonly kind: "unreachable" | "passing" | "final"; readonly reason: BusbarError }
  | { readonly kind: "redirect"; readonly reason: BusbarError; readonly redirect: Redirect };

export interface ConnectionListener {
  onMessage(message: ServerMessage): void;
  onPingDue(): void;
  /** It comes at most once, and never after `close`. */
  onEnd(ending: Ending): void;
}

export function endingFor(error: ErrorMessage): Ending {
  const reason = errorOf(error);
  const { code, redirect } = error;
  if (redirect && code === Code.UNAVAILABLE) return { kind: "redirect", reason, redirect };
  return { kind: passingCodes.includes(code) ? "passing" : "final", reason };
}

/** One socket: its frames, and whether the server is still there. */
export class Connection {
  private readonly socket: Socket;
  private readonly frames = new FrameReader();
  private isClosed = false;
  private pinger: ReturnType<typeof setInterval> | undefined;
  private silentPings = 0;
  /** How long the server lets a client be silent. It is known from the welcome on. */
  private idleMs: number | undefined;
  // By the wall clock, which also runs while the machine sleeps.
  private lastSentAt = Date.now();
  private lastOverdueAt = -Infinity;

  constructor(
    openSocket: OpenSocket,
    url: URL,
    private readonly listener: ConnectionListener,
  ) {
    this.socket = openSocket(url, {
      onData: (bytes) => this.read(bytes),
      onClose: (cause) => this.giveUp("the server cannot be reached", cause),
    });
    this.startPinging(pingMs);
  }

  send(bytes: Uint8Array): void {
    this.noteSilence();
    this.lastSentAt = Date.now();
    this.socket.send(bytes);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearInterval(this.pinger);
    this.socket.close();
  }

  private read(bytes: Uint8Array): void {
    this.silentPings = 0;
    for (const payload of this.frames.read(bytes)) {
      if (!this.isClosed) this.receive(payload);
    }
  }

  private receive(payload: Uint8Array): void {
    let whole: ServerMessage;
    try {
      whole = fromBinary(ServerMessageSchema, payload);
    } catch (cause) {
      const reason = new BusbarError(Code.MALFORMED, "the server sent nonsense", { cause });
      this.end({ kind: "final", reason });
      return;
    }
    const { message } = whole;
    if (message.case === "disconnect") {
      const isIdleKick = message.value.code === Code.KICKED && this.mayHaveIdled();
      const ending = endingFor(message.value);
      this.end(isIdleKick ? { kind: "passing", reason: ending.reason } : ending);
      return;
    }
    if (message.case === "welcome") {
      this.idleMs = message.value.idleSeconds * 1000;
      this.startPinging(Math.min(pingMs, this.idleMs / 2));
    }
    this.listener.onMessage(whole);
  }

  /** The server has one code for an admin's kick and for a program that slept past a deadline. */
  private mayHaveIdled(): boolean {
    this.noteSilence();
    return this.idleMs === undefined || Date.now() - this.lastOverdueAt < pingMs;
  }

  private noteSilence(): void {
    // The server's clock started a little apart from ours, so nearly too long counts too.
    if (Date.now() - this.lastSentAt > 0.9 * (this.idleMs ?? Infinity))
      this.lastOverdueAt = Date.now();
  }

  private startPinging(intervalMs: number): void {
    clearInterval(this.pinger);
    this.pinger = setInterval(() => {
      if (this.silentPings++ >= maxSilentPings) this.giveUp("the server does not answer");
      else this.listener.onPingDue();
    }, intervalMs);
  }

  private giveUp(reason: string, cause?: unknown): void {
    this.end({ kind: "unreachable", reason: new BusbarError(Code.UNAVAILABLE, reason, { cause }) });
  }

  private end(ending: Ending): void {
    if (this.isClosed) return;
    this.close();
    this.listener.onEnd(ending);
  }
}
