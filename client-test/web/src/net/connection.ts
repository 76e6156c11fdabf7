import { create, fromBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type EditResult,
  type EditSchema,
  type Error as ServerError,
  Error_Code as Code,
  ErrorSchema,
  type Redirect,
  type ServerMessage,
  ServerMessageSchema,
  type ViewSchema,
  type Welcome,
} from "busbar/v1/protocol_pb";

import { Backlog, encode, type Request, type Result } from "./backlog";
import { FrameReader } from "./framing";
import { type Attempt, Route } from "./route";

export type { Request, Result };
export type Edit = MessageInitShape<typeof EditSchema>;
export type View = MessageInitShape<typeof ViewSchema>;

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
  /** It is "online" anew after each join, also that of a move. */
  onStatus(status: Status): void;
  /** What to look at first on each connection. A move keeps the view. */
  firstView(maxRadius: number): View;
}

/** From a redirect until the view is back. */
interface Move {
  /** The player was playing, so requests wait and the map keeps its picture. */
  readonly isPause: boolean;
  readonly timers: ReturnType<typeof setTimeout>[];
  heldBack: ServerMessage[];
  node: string;
}

const protocolVersion = 1;
// Each connection starts with these, so that requests which are sent again can follow them.
const joinNumber = 1n;
const viewNumber = 2n;
const subscriptionNumber = 3n;
/** A move that takes longer shows as a reconnection. */
const quietMoveMs = 2000;
const longestMoveMs = 30_000;
const pingMs = 5000;
/** A connection is dead once so many pings in a row have brought no message. */
const maxSilentPings = 4;
/** Trying again would not cure these. */
const finalCodes = [Code.INVALID, Code.UNSUPPORTED, Code.NOT_FOUND, Code.NOT_ALLOWED, Code.KICKED];
/** They would do harm if they ran twice. The server knows an edit that it has had before. */
const unrepeatable: readonly unknown[] = ["say", "command"];

const offline: Result = {
  case: "error",
  value: create(ErrorSchema, { code: Code.UNAVAILABLE, message: "not connected to the server" }),
};

/** A player's session. It outlives its sockets, and has each edit applied exactly once. */
export class Connection {
  welcome: Welcome | undefined;
  status: Status = { state: "connecting" };
  private socket: WebSocket | undefined;
  private isJoined = false;
  private readonly clientId = crypto.getRandomValues(new Uint8Array(16));
  private readonly backlog = new Backlog();
  private nextNumber = subscriptionNumber + 1n;
  /** By its real name once joined, since another node may have another default. */
  private world: string;
  private view: View | undefined;
  private subscription: Request | undefined;
  private readonly route: Route;
  private move: Move | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private silentPings = 0;
  private pinger: ReturnType<typeof setInterval> | undefined;

  constructor(
    url: string,
    readonly login: Login,
    private readonly listener: Listener,
  ) {
    this.world = login.world;
    this.route = new Route(url);
    this.connect(url);
  }

  /** It never rejects: all that goes wrong is a result with an error. */
  ask(request: Request): Promise<Result> {
    if (this.status.state !== "online" && !this.move?.isPause) return Promise.resolve(offline);
    return new Promise((resolve) => {
      this.backlog.add(this.nextNumber++, request, resolve);
      this.sendWhatIsDue();
    });
  }

  /** They run in one tick. It gives the first result that is an error, or else the last. */
  async edit(...edits: Edit[]): Promise<Partial<EditResult>> {
    const oldest = this.backlog.oldest ?? this.nextNumber;
    const result = await this.ask({ case: "edits", value: { edits, seen: oldest - 1n } });
    if (result.case === "error") return { error: result.value };
    const results = result.case === "edits" ? result.value.results : [];
    return results.find(({ error }) => error) ?? results.at(-1) ?? {};
  }

  /** Ends the socket, and makes no other. */
  close(): void {
    this.endMove();
    this.hangUp();
  }

  private hangUp(): void {
    clearInterval(this.pinger);
    clearTimeout(this.retry);
    this.isJoined = false;
    if (this.move) this.move.heldBack = [];
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  private connect(url: string): void {
    const socket = (this.socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const { name, token } = this.login;
      const hello = { version: protocolVersion, name, token, clientId: this.clientId };
      socket.send(encode({ message: { case: "hello", value: hello } }));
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

  private sendWhatIsDue(): void {
    if (!this.isJoined || !this.welcome) return;
    for (const bytes of this.backlog.due(this.welcome)) this.socket?.send(bytes);
  }

  private receive(whole: ServerMessage): void {
    const { message } = whole;
    if (this.move?.isPause && message.case !== "chat") this.move.heldBack.push(whole);
    else this.listener.onMessage(whole);
    if (message.case === "welcome") {
      this.welcome = message.value;
      this.startPinging(Math.min(pingMs, (message.value.idleSeconds * 1000) / 2));
      const request: Request = { case: "join", value: { world: this.world } };
      this.socket?.send(
        encode({ message: { case: "request", value: { number: joinNumber, request } } }),
      );
    } else if (message.case === "disconnect") {
      const { code, redirect } = message.value;
      if (redirect && code === Code.UNAVAILABLE) this.follow(redirect);
      else this.dropFor(message.value);
    } else if (message.case === "reply") {
      const { number, result } = message.value;
      if (number === joinNumber) this.finishJoining(result);
      else this.takeReply(number, result);
    }
  }

  private finishJoining(result: Result): void {
    if (result.case === "error") {
      this.dropFor(result.value);
      return;
    }
    if (result.case === "joined") this.world = result.value.world;
    this.isJoined = true;
    // The edits that wait were made in the view of that time.
    if (!this.move?.isPause || !this.view) {
      this.view = this.listener.firstView(this.welcome?.maxViewRadius ?? 0);
    }
    if (this.subscription) this.backlog.putFirst(subscriptionNumber, this.subscription);
    this.backlog.putFirst(viewNumber, { case: "view", value: this.view });
    this.sendWhatIsDue();
    this.setStatus({ state: "online" });
  }

  private takeReply(number: bigint, result: Result): void {
    if (number === viewNumber) {
      this.route.reset();
      const heldBack = this.move?.heldBack ?? [];
      this.endMove();
      for (const message of heldBack) this.listener.onMessage(message);
    }
    const request = this.backlog.answer(number, result);
    // A view with a damaged chunk takes effect in spite of its error.
    const isRefused = result.case === "error" && result.value.code !== Code.UNAVAILABLE;
    if (request?.case === "view" && !isRefused) this.view = request.value;
    if (request?.case === "subscribe" && result.case !== "error") this.subscription = request;
    this.sendWhatIsDue();
  }

  private follow(redirect: Redirect): void {
    const refusal = this.route.learn(redirect);
    if (refusal) {
      this.drop(refusal, true);
      return;
    }
    this.hangUp();
    // Nothing without a reply has run.
    this.backlog.giveUp(offline, () => false);
    this.move ??= this.startMove();
    this.move.node = redirect.node;
    this.attempt(this.route.afterRedirect());
  }

  private startMove(): Move {
    const tell = (): void => {
      const reason = `the world is moving to node ${move.node}`;
      if (!this.isJoined) this.setStatus({ state: "reconnecting", reason });
    };
    const giveUp = (): void => this.drop(`the world on node ${move.node} cannot be reached`, true);
    const timers = [setTimeout(tell, quietMoveMs), setTimeout(giveUp, longestMoveMs)];
    const move = { isPause: this.status.state === "online", timers, heldBack: [], node: "" };
    this.route.reset();
    return move;
  }

  private endMove(): void {
    this.move?.timers.forEach(clearTimeout);
    this.move = undefined;
  }

  private dropFor({ code, message }: ServerError): void {
    this.drop(message, finalCodes.includes(code));
  }

  private drop(reason: string, final = false): void {
    if (final) {
      this.close();
      this.backlog.giveUp(offline, () => true);
      this.setStatus({ state: "refused", reason });
    } else if (this.move) {
      this.hangUp();
      this.backlog.giveUp(
        offline,
        (request, isSent) => isSent && unrepeatable.includes(request.case),
      );
      this.attempt(this.route.afterFailure(true));
    } else {
      this.hangUp();
      this.backlog.giveUp(offline, (request) => request.case !== "edits");
      this.setStatus({ state: "reconnecting", reason });
      this.attempt(this.route.afterFailure(false));
    }
  }

  private attempt({ url, delayMs }: Attempt): void {
    this.retry = setTimeout(() => this.connect(url), delayMs);
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.listener.onStatus(status);
  }
}
