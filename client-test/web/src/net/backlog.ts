import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  type Reply,
  type RequestSchema,
  type Welcome,
} from "busbar/v1/protocol_pb";

import { frame } from "./framing";

export type Request = NonNullable<MessageInitShape<typeof RequestSchema>["request"]>;
export type Result = Reply["result"];

interface Entry {
  readonly request: Request;
  readonly bytes: Uint8Array;
  readonly resolve: (result: Result) => void;
  isSent: boolean;
}

// As the server weighs requests against Welcome.max_waiting_requests.
const heavyCases: readonly unknown[] = ["view", "chunk", "why"];
const heavyWeight = 16;
const bytesPerWeight = 1024;

export function encode(message: MessageInitShape<typeof ClientMessageSchema>): Uint8Array {
  return frame(toBinary(ClientMessageSchema, create(ClientMessageSchema, message)));
}

/** The requests that have no reply yet, in the order of their numbers. */
export class Backlog {
  private entries = new Map<bigint, Entry>();

  get oldest(): bigint | undefined {
    const [number] = this.entries.keys();
    return number;
  }

  add(number: bigint, request: Request, resolve: Entry["resolve"]): void {
    const bytes = encode({ message: { case: "request", value: { number, request } } });
    this.entries.set(number, { request, bytes, resolve, isSent: false });
  }

  /** For a request that restores something on a new socket, and that nobody waits for. */
  putFirst(number: bigint, request: Request): void {
    const others = this.entries;
    others.delete(number);
    this.entries = new Map();
    this.add(number, request, () => undefined);
    for (const [each, entry] of others) this.entries.set(each, entry);
  }

  /** Those to send now. What has piled up in a pause may be more than the server lets wait. */
  *due(limits: Welcome): Generator<Uint8Array> {
    let [weight, edits] = [0, 0];
    for (const entry of this.entries.values()) {
      const { request, bytes } = entry;
      const isFirst = weight === 0;
      const least = heavyCases.includes(request.case) ? heavyWeight : 1;
      weight += Math.max(least, Math.floor(bytes.length / bytesPerWeight));
      if (request.case === "edits") edits += request.value.edits?.length ?? 0;
      if (entry.isSent) continue;
      if (!isFirst && (weight > limits.maxWaitingRequests || edits > limits.maxWaitingEdits))
        return;
      entry.isSent = true;
      yield bytes;
    }
  }

  /** Gives the request that it answers. */
  answer(number: bigint, result: Result): Request | undefined {
    const entry = this.entries.get(number);
    this.entries.delete(number);
    entry?.resolve(result);
    return entry?.request;
  }

  /** For a socket that has ended. Those that are not `lost` wait for the next. */
  giveUp(result: Result, lost: (request: Request, isSent: boolean) => boolean): void {
    for (const [number, entry] of this.entries) {
      if (lost(entry.request, entry.isSent)) this.answer(number, result);
      entry.isSent = false;
    }
  }
}
