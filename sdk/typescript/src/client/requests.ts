// The types of requests and results. They follow the generated protocol, so a new one needs no code.
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  type EditSchema,
  type Hello,
  type Reply,
  type RequestSchema,
} from "busbar/protocol";

import { frame } from "./framing.js";

const protocolVersion = 1;

export type Request = Extract<MessageInitShape<typeof RequestSchema>["request"], { case: string }>;
export type Result = Reply["result"];

/** The name of a request, such as "why". */
export type RequestKind = Request["case"];

/** What a request takes. A field that is left out has its default. */
export type RequestFields<Kind extends RequestKind> = Extract<Request, { case: Kind }>["value"];

export type EditFields = MessageInitShape<typeof EditSchema>;

/** What a request gives: the result of the same name in `Reply`, or else one that has no namesake. */
export type ResultOf<Kind extends RequestKind> = Kind extends "join"
  ? Extract<Result, { case: "joined" }>["value"]
  : Kind extends Result["case"]
    ? Extract<Result, { case: Kind }>["value"]
    : Exclude<Result, { case: RequestKind | "joined" | "error" }>["value"];

function encode(message: MessageInitShape<typeof ClientMessageSchema>): Uint8Array {
  return frame(toBinary(ClientMessageSchema, create(ClientMessageSchema, message)));
}

export function encodeHello(
  fields: Partial<Pick<Hello, "name" | "token" | "clientId">>,
): Uint8Array {
  return encode({
    message: { case: "hello", value: { ...fields, version: protocolVersion, fullHeight: true } },
  });
}

export function encodeRequest(number: bigint, request: Request): Uint8Array {
  return encode({ message: { case: "request", value: { number, request } } });
}
