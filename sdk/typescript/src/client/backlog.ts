import { Error_Code as Code, type Welcome } from "busbar/protocol";

import { BusbarError } from "./error.js";
import { headerBytes } from "./framing.js";
import { encodeRequest, type Request, type RequestKind, type Result } from "./requests.js";

interface Entry {
  readonly number: bigint;
  readonly kind: RequestKind;
  readonly bytes: Uint8Array;
  readonly weight: number;
  readonly edits: number;
  /** Of a join. */
  readonly world: string | undefined;
  readonly settle: (outcome: Result | BusbarError) => void;
  /** Whether a server may have run it. */
  mayHaveRun: boolean;
}

const maxEntries = 65_536;

// As the server weighs requests against Welcome.max_waiting_requests.
const heavyKinds: readonly RequestKind[] = ["view", "chunk", "why"];
const heavyWeight = 16;
const bytesPerWeight = 1024;

/** The server knows edits that it has had before, and the others do no harm if they run twice. */
const repeatableKinds: readonly RequestKind[] = [
  "ping",
  "join",
  "view",
  "subscribe",
  "edits",
  "block",
  "chunk",
  "why",
  "history",
  "preview",
  "changes",
  "blueprints",
  "triggers",
  "bottlenecks",
  "worlds",
  "step",
];

/** They need no world. */
const worldlessKinds: readonly RequestKind[] = ["ping", "say", "worlds"];

/** The requests that have no reply yet, in the order of their numbers. */
export class Backlog {
  /** Those that went out on the present connection, and their sums. */
  private readonly sent = new Map<bigint, Entry>();
  private load = { weight: 0, edits: 0, joins: 0 };
  private unsent: Entry[] = [];

  constructor(private nextNumber: bigint) {}

  /** A join that is next to run. It makes the way back to the old world needless. */
  get leadingJoin(): Pick<Entry, "number" | "world"> | undefined {
    const first = this.unsent.find(({ kind }) => !worldlessKinds.includes(kind));
    return first?.kind === "join" ? first : undefined;
  }

  /** It encodes the request at once, so the caller may reuse its objects. */
  add(request: Request, settle: Entry["settle"]): void {
    if (this.sent.size + this.unsent.length >= maxEntries) {
      throw new BusbarError(Code.BUSY, `${maxEntries} requests are waiting already`);
    }
    const number = this.nextNumber;
    const bytes = encodeRequest(number, this.withSeen(request));
    const least = heavyKinds.includes(request.case) ? heavyWeight : 1;
    this.unsent.push({
      number,
      kind: request.case,
      bytes,
      weight: Math.max(least, Math.floor(bytes.length / bytesPerWeight)),
      edits: request.case === "edits" ? (request.value.edits?.length ?? 0) : 0,
      world: request.case === "join" ? request.value.world : undefined,
      settle,
      mayHaveRun: false,
    });
    this.nextNumber++;
  }

  /** Those to send now. The rest wait, as the server would refuse them. */
  *takeDue(limits: Welcome): Generator<Uint8Array> {
    for (let entry; (entry = this.unsent[0]) && this.hasRoomFor(entry, limits); ) {
      this.unsent.shift();
      if (entry.bytes.length - headerBytes > limits.maxFrameBytes) {
        // The server would hang up on it, on every new connection.
        const reason = `a request has up to ${limits.maxFrameBytes} bytes`;
        entry.settle(new BusbarError(Code.TOO_LARGE, reason));
        continue;
      }
      this.sent.set(entry.number, entry);
      this.count(entry, 1);
      yield entry.bytes;
    }
  }

  answer(number: bigint, result: Result): void {
    const entry = this.sent.get(number);
    if (entry) {
      this.sent.delete(number);
      this.count(entry, -1);
      entry.settle(result);
    } else {
      const index = this.unsent.findIndex((each) => each.number === number);
      if (index >= 0) this.unsent.splice(index, 1)[0]?.settle(result);
    }
  }

  /** For a connection that has ended. After a redirect, nothing that it was sent has run. */
  requeue({ wasRedirected }: { wasRedirected: boolean }): void {
    const again: Entry[] = [];
    for (const entry of this.sent.values()) {
      entry.mayHaveRun ||= !wasRedirected;
      if (wasRedirected || repeatableKinds.includes(entry.kind)) again.push(entry);
      else entry.settle(failure(entry, "the connection was lost"));
    }
    this.unsent = [...again, ...this.unsent];
    this.sent.clear();
    this.load = { weight: 0, edits: 0, joins: 0 };
  }

  failAll(reason: BusbarError): void {
    this.requeue({ wasRedirected: false });
    for (const entry of this.unsent.splice(0)) entry.settle(failure(entry, reason.message));
  }

  /** Lets the server forget the results that have arrived. */
  private withSeen(request: Request): Request {
    if (request.case !== "edits") return request;
    const [oldest = this.unsent[0]?.number ?? this.nextNumber] = this.sent.keys();
    return { case: "edits", value: { ...request.value, seen: oldest - 1n } };
  }

  /** What follows a join waits for it, since it may lead to another node. */
  private hasRoomFor({ weight, edits }: Entry, limits: Welcome): boolean {
    return (
      this.sent.size === 0 ||
      (this.load.joins === 0 &&
        this.load.weight + weight <= limits.maxWaitingRequests &&
        this.load.edits + edits <= limits.maxWaitingEdits)
    );
  }

  private count({ weight, edits, kind }: Entry, sign: 1 | -1): void {
    this.load.weight += sign * weight;
    this.load.edits += sign * edits;
    if (kind === "join") this.load.joins += sign;
  }
}

function failure({ mayHaveRun }: Entry, reason: string): BusbarError {
  const fate = mayHaveRun ? "may or may not have run" : "has not run";
  return new BusbarError(Code.UNAVAILABLE, `${reason}, and the request ${fate}`);
}
