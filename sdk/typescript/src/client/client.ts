import { create } from "@bufbuild/protobuf";
import {
  type EditResult,
  Error_Code as Code,
  type ServerMessage,
  type Welcome,
  WelcomeSchema,
} from "busbar/protocol";

import { Backlog } from "./backlog.js";
import { Connection, type Ending, endingFor } from "./connection.js";
import { Emitter } from "./emitter.js";
import { BusbarError, errorOf } from "./error.js";
import { Mirror } from "./mirror.js";
import type { Platform } from "./platform.js";
import {
  type EditFields,
  encodeHello,
  encodeRequest,
  type Request,
  type RequestFields,
  type RequestKind,
  type Result,
  type ResultOf,
} from "./requests.js";
import { Route } from "./route.js";
import { copyForSession, maxRestoringRequests, Session, tookEffect } from "./session.js";

export interface ClientOptions {
  /** `ws://` or `wss://`, and in Node `tcp://` or `tls://`. */
  readonly url: string;
  readonly name: string;
  /** Of the account with that name. */
  readonly token?: string;
  /** By default, the server's default world. */
  readonly world?: string;
  /** How long to try to get back into the world before closing. It may be `Infinity`. */
  readonly reconnectTimeoutMs?: number;
  /** For `tls://`: the authorities to trust in place of Node's, as PEM. */
  readonly ca?: string;
}

/** While it is redirecting or reconnecting, requests wait and the mirror stands still. */
export type Status =
  | { readonly state: "online" }
  | { readonly state: "redirecting" | "reconnecting" | "closed"; readonly reason: BusbarError };

type Message = Exclude<ServerMessage["message"], { case: "disconnect" | undefined }>;

/** Each kind of the server's messages by its name, all of them as `message`, and `status`. */
export type ClientEvents = { [Each in Message as Each["case"]]: Each["value"] } & {
  message: ServerMessage;
  status: Status;
};

/** A new connection on its way back to the world, the view and the subscription of the last. */
interface Restoration {
  readonly requests: Request[];
  /** Of the caller's own join, if the only request stands in for that. */
  readonly joinNumber: bigint | undefined;
  answered: number;
  /** The mirror gets these in one step at the end, so that it never shows half a view. */
  readonly heldBack: ServerMessage[];
}

const clientIdBytes = 16;
const defaultTimeoutMs = 30_000;
/** A timer fires at once if it is set for longer. */
const longestTimerMs = 2 ** 31 - 1;

/** A player or a backend in a world. It outlives its sockets, and has each edit applied once. */
export class Client {
  /** A copy of what is in view. It shows the effect of a request by the time of its result. */
  readonly mirror = new Mirror();
  private readonly events = new Emitter<ClientEvents>();
  private readonly backlog = new Backlog(BigInt(maxRestoringRequests + 1));
  private readonly route: Route;
  private readonly session: Session;
  private readonly hello: Uint8Array;
  private lastWelcome = create(WelcomeSchema);
  /** It has none until the first connection has come to something. */
  private lastStatus: Status | undefined;
  private hasBeenOnline = false;
  /** Whether it was a redirect that ended its last time online. */
  private wasRedirected = false;
  private connection: Connection | undefined;
  private restoration: Restoration | undefined;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  private constructor(
    private readonly options: ClientOptions,
    private readonly platform: Platform,
  ) {
    const { url, name, token, world = "" } = options;
    const clientId = platform.randomBytes(clientIdBytes);
    this.route = new Route(url);
    this.session = new Session(world);
    this.hello = encodeHello({ name, token, clientId });
  }

  /** @internal */
  static connect(options: ClientOptions, platform: Platform): Promise<Client> {
    return new Promise((resolve, reject) => {
      const client = new Client(options, platform);
      client.on("status", (status) => {
        if (status.state === "online") resolve(client);
        if (status.state === "closed") reject(status.reason);
      });
      client.open(client.route.home);
    });
  }

  get status(): Status {
    return this.lastStatus ?? { state: "online" };
  }

  /** The client's role and limits, as the server last told them. */
  get welcome(): Welcome {
    return this.lastWelcome;
  }

  /** Gives a function that ends the listening. The mirror has applied a message by then. */
  on<Name extends keyof ClientEvents>(
    name: Name,
    listener: (value: ClientEvents[Name]) => void,
  ): () => void {
    return this.events.on(name, listener);
  }

  /** Sends any request of the protocol. Requests run in the order of the calls. */
  request<Kind extends RequestKind>(
    kind: Kind,
    fields: RequestFields<Kind>,
  ): Promise<ResultOf<Kind>> {
    return new Promise((resolve, reject) => {
      if (this.status.state === "closed") throw this.status.reason;
      const request = { case: kind, value: fields } as Request;
      const copy = copyForSession(request);
      this.backlog.add(request, (outcome) => {
        if (outcome instanceof BusbarError) {
          reject(outcome);
          return;
        }
        if (copy) this.session.note(copy, outcome);
        if (outcome.case === "worlds") this.route.learnNodes(outcome.value.nodes);
        if (outcome.case === "error") reject(errorOf(outcome.value));
        else resolve(outcome.value as ResultOf<Kind>);
      });
      this.sendWhatIsDue();
    });
  }

  /** Makes one edit, and rejects if it is refused. The request `edits` makes many in one tick. */
  async edit(edit: EditFields): Promise<EditResult> {
    const [result] = (await this.request("edits", { edits: [edit] })).results;
    if (!result) throw new BusbarError(Code.MALFORMED, "the server sent no result for an edit");
    if (result.error) throw errorOf(result.error);
    return result;
  }

  /** Hangs up for good. Requests without a reply reject. */
  close(): void {
    this.closeFor(new BusbarError(Code.UNAVAILABLE, "the client was closed"));
  }

  private open(url: URL): void {
    try {
      this.connection = new Connection(this.platform.openSocket, url, {
        onMessage: (message) => this.receive(message),
        onPingDue: () => this.ping(),
        onEnd: (ending) => this.recover(ending),
      });
      this.connection.send(this.hello);
    } catch (cause) {
      const reason = new BusbarError(Code.INVALID, `${url.href} cannot be opened`, { cause });
      this.closeFor(cause instanceof BusbarError ? cause : reason);
    }
  }

  private ping(): void {
    // Its failure is the connection's, which is dealt with where it ends.
    if (this.lastStatus?.state === "online") this.request("ping", {}).catch(() => undefined);
  }

  private sendWhatIsDue(): void {
    if (this.lastStatus?.state !== "online") return;
    for (const bytes of this.backlog.takeDue(this.welcome)) this.connection?.send(bytes);
  }

  private receive(whole: ServerMessage): void {
    const { message } = whole;
    if (message.case === "welcome") this.beginRestoration(message.value);
    if (message.case === "roleChange") this.lastWelcome = message.value;
    const { restoration } = this;
    const isNews = message.case === "chat" || message.case === "events";
    if (restoration && !isNews) restoration.heldBack.push(whole);
    else this.publish(whole);
    if (message.case !== "reply") return;
    if (restoration) {
      this.continueRestoration(restoration, message.value.result);
    } else {
      this.backlog.answer(message.value.number, message.value.result);
      this.sendWhatIsDue();
    }
  }

  private publish(whole: ServerMessage): void {
    const { message } = whole;
    this.mirror.apply(whole);
    if (message.case && message.case !== "disconnect")
      this.events.emit(message.case, message.value);
    this.events.emit("message", whole);
  }

  private beginRestoration(welcome: Welcome): void {
    const join = this.backlog.leadingJoin;
    const requests: Request[] = join
      ? [{ case: "join", value: { world: join.world } }]
      : this.session.restoringRequests(welcome, this.hasBeenOnline && this.wasRedirected);
    this.lastWelcome = welcome;
    this.restoration = { requests, joinNumber: join?.number, answered: 0, heldBack: [] };
    this.restoreNext(this.restoration);
  }

  /** One request at a time, as each depends on the one before. */
  private restoreNext({ requests, answered, heldBack }: Restoration): void {
    const request = requests[answered];
    if (request) {
      this.connection?.send(encodeRequest(BigInt(answered + 1), request));
      return;
    }
    this.restoration = undefined;
    for (const message of heldBack) this.publish(message);
    if (this.lastStatus?.state === "closed") return;
    clearTimeout(this.deadline);
    this.deadline = undefined;
    this.route.reset();
    this.hasBeenOnline = true;
    this.setStatus({ state: "online" });
    this.sendWhatIsDue();
  }

  private continueRestoration(restoration: Restoration, result: Result): void {
    const request = restoration.requests[restoration.answered++];
    const { joinNumber } = restoration;
    if (result.case === "error" && request && !tookEffect(request, result)) {
      const ending = endingFor(result.value);
      const failsOnlyTheJoin = joinNumber !== undefined && ending.kind === "final";
      if (failsOnlyTheJoin) this.backlog.answer(joinNumber, result);
      this.recover(failsOnlyTheJoin ? { kind: "passing", reason: ending.reason } : ending);
      return;
    }
    if (joinNumber !== undefined) this.backlog.answer(joinNumber, result);
    if (result.case === "joined") this.session.world = result.value.world;
    this.restoreNext(restoration);
  }

  private recover(ending: Ending): void {
    const { kind, reason } = ending;
    const refusal = kind === "redirect" && this.route.learn(ending.redirect);
    this.hangUp();
    this.backlog.requeue({ wasRedirected: kind === "redirect" });
    // A first connection is tried once, since a wrong address should not look like a slow server.
    const before = this.lastStatus?.state;
    if (refusal || kind === "final" || (before === undefined && kind !== "redirect")) {
      this.closeFor(refusal ? new BusbarError(Code.UNAVAILABLE, refusal) : reason);
      return;
    }

    if (before === "online") this.wasRedirected = kind === "redirect";
    // A node that sends us on to a dead one is no sign of a move.
    const isRedirecting =
      before !== "reconnecting" &&
      (kind === "redirect" || (kind === "passing" && before === "redirecting"));
    const { url, delayMs } =
      kind === "redirect" && isRedirecting
        ? this.route.afterRedirect()
        : this.route.afterFailure(isRedirecting);
    this.retryTimer = setTimeout(() => this.open(url), delayMs);
    this.startDeadline();
    if (isRedirecting) this.setStatus({ state: "redirecting", reason });
    else if (kind !== "redirect") this.setStatus({ state: "reconnecting", reason });
  }

  private startDeadline(): void {
    const { reconnectTimeoutMs = defaultTimeoutMs } = this.options;
    const timeoutMs = this.hasBeenOnline ? reconnectTimeoutMs : defaultTimeoutMs;
    if (this.deadline !== undefined || timeoutMs > longestTimerMs) return;
    this.deadline = setTimeout(() => {
      const cause = this.status.state === "online" ? undefined : this.status.reason;
      const reason = `the world was not reached within ${timeoutMs / 1000} s`;
      this.closeFor(new BusbarError(Code.UNAVAILABLE, reason, { cause }));
    }, timeoutMs);
  }

  private hangUp(): void {
    clearTimeout(this.retryTimer);
    this.connection?.close();
    this.connection = this.restoration = undefined;
  }

  private closeFor(reason: BusbarError): void {
    if (this.status.state === "closed") return;
    this.hangUp();
    clearTimeout(this.deadline);
    this.backlog.failAll(reason);
    this.setStatus({ state: "closed", reason });
  }

  private setStatus(status: Status): void {
    this.lastStatus = status;
    this.events.emit("status", status);
  }
}
