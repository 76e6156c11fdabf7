import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  type EditResult,
  type EditSchema,
  type Error as ServerError,
  Error_Code as Code,
  ErrorSchema,
  type Reply,
  type RequestSchema,
  type ServerMessage,
  ServerMessageSchema,
  type ViewSchema,
  type Welcome,
} from "busbar/v1/protocol_pb";

import { frame, FrameReader } from "./framing";

export type Request = NonNullable<MessageInitShape<typeof RequestSchema>["request"]>;
export type Edit = MessageInitShape<typeof EditSchema>;
export type View = MessageInitShape<typeof ViewSchema>;
export type Result = Reply["result"];

export interface Login {
  readonly name: string;
  readonly token: string;
  readonly world: string;
}

export type Status =
  | { readonly state: "connecting" | "online" }
  | { readonly state: "reconnecting" | "refused"; readonly reason: string };

export interface Listener {
  onMessage(message: ServerMessage): void;
  onStatus(status: Status): void;
  /** What to look at first on each connection. */
  firstView(maxRadius: number): View;
}

const protocolVersion = 1;
// Each connection starts with these two, so that edits which are sent again can follow them.
const joinNumber = 1n;
const viewNumber = 2n;
const firstRetryMs = 250;
const longestRetryMs = 4000;
const pingMs = 5000;
/** A connection is dead once so many pings in a row have brought no message. */
const maxSilentPings = 4;
/** Trying again would not cure these. */
const finalCodes = [Code.INVALID, Code.UNSUPPORTED, Code.NOT_FOUND, Code.NOT_ALLOWED, Code.KICKED];

const offline: Result = {
  case: "error",
  value: create(ErrorSchema, { code: Code.UNAVAILABLE, message: "not connected to the server" }),
};

/** A player's session. It outlives its sockets, and has each edit applied exactly once. */
export class Connection {
  welcome: Welcome | undefined;
  status: Status = { state: "connecting" };
  private socket: WebSocket | undefined;
  private readonly clientId = crypto.getRandomValues(new Uint8Array(16));
  private readonly open = new Map<bigint, { request: Request; resolve(result: Result): void }>();
  private nextNumber = viewNumber + 1n;
  private retryMs = firstRetryMs;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private silentPings = 0;
  private pinger: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly url: string,
    readonly login: Login,
    private readonly listener: Listener,
  ) {
    this.connect();
  }

  /** It never rejects: all that goes wrong is a result with an error. */
  ask(request: Request): Promise<Result> {
    if (this.status.state !== "online") return Promise.resolve(offline);
    const number = this.nextNumber++;
    this.send(number, request);
    return new Promise((resolve) => this.open.set(number, { request, resolve }));
  }

  /** They run in one tick. It gives the first result that is an error, or else the last. */
  async edit(...edits: Edit[]): Promise<Partial<EditResult>> {
    const [oldest = this.nextNumber] = this.open.keys();
    const result = await this.ask({ case: "edits", value: { edits, seen: oldest - 1n } });
    if (result.case === "error") return { error: result.value };
    const results = result.case === "edits" ? result.value.results : [];
    return results.find(({ error }) => error) ?? results.at(-1) ?? {};
  }

  /** Ends the socket, and makes no other. */
  close(): void {
    clearInterval(this.pinger);
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  private connect(): void {
    const socket = (this.socket = new WebSocket(this.url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const { name, token } = this.login;
      const hello = { version: protocolVersion, name, token, clientId: this.clientId };
      this.write({ message: { case: "hello", value: hello } });
    };
    const frames = new FrameReader();
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.silentPings = 0;
      for (const payload of frames.read(new Uint8Array(data))) {
        if (socket === this.socket) this.receive(fromBinary(ServerMessageSchema, payload));
      }
    };
    socket.onclose = () => this.drop("the server cannot be reached");
    this.silentPings = 0;
    this.startPinging(pingMs);
  }

  private startPinging(intervalMs: number): void {
    clearInterval(this.pinger);
    this.pinger = setInterval(() => {
      if (this.silentPings++ >= maxSilentPings) this.drop("the server does not answer");
      else void this.ask({ case: "ping", value: {} });
    }, intervalMs);
  }

  private write(message: MessageInitShape<typeof ClientMessageSchema>): void {
    this.socket?.send(frame(toBinary(ClientMessageSchema, create(ClientMessageSchema, message))));
  }

  private send(number: bigint, request: Request): void {
    this.write({ message: { case: "request", value: { number, request } } });
  }

  private receive(whole: ServerMessage): void {
    this.listener.onMessage(whole);
    const { message } = whole;
    if (message.case === "welcome") {
      this.welcome = message.value;
      this.startPinging(Math.min(pingMs, (message.value.idleSeconds * 1000) / 2));
      this.send(joinNumber, { case: "join", value: { world: this.login.world } });
    } else if (message.case === "disconnect") {
      this.dropFor(message.value);
    } else if (message.case === "reply") {
      const { number, result } = message.value;
      if (number === joinNumber) this.finishJoining(result);
      this.open.get(number)?.resolve(result);
      this.open.delete(number);
    }
  }

  private finishJoining(result: Result): void {
    if (result.case === "error") {
      this.dropFor(result.value);
      return;
    }
    const view = this.listener.firstView(this.welcome?.maxViewRadius ?? 0);
    this.send(viewNumber, { case: "view", value: view });
    for (const [number, { request }] of this.open) this.send(number, request);
    this.retryMs = firstRetryMs;
    this.setStatus({ state: "online" });
  }

  private dropFor({ code, message }: ServerError): void {
    this.drop(message, finalCodes.includes(code));
  }

  private drop(reason: string, final = false): void {
    this.close();
    for (const [number, waiting] of this.open) {
      if (waiting.request.case === "edits" && !final) continue;
      waiting.resolve(offline);
      this.open.delete(number);
    }
    this.setStatus({ state: final ? "refused" : "reconnecting", reason });
    if (final) return;
    // The jitter keeps the players of a restarted server from coming back all at once.
    this.retry = setTimeout(() => this.connect(), this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(this.retryMs * 2, longestRetryMs);
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.listener.onStatus(status);
  }
}
