import { clone, create } from "@bufbuild/protobuf";
import {
  Error_Code as Code,
  type Request as RequestMessage,
  RequestSchema,
  type Subscribe,
  type View,
  type Welcome,
} from "busbar/protocol";

import type { Request, Result } from "./requests.js";

/** A join, two views and a subscription. They take the lowest numbers on every connection. */
export const maxRestoringRequests = 4;

/** A view with a damaged chunk takes effect in spite of its error. */
export function tookEffect(request: Request, result: Result): boolean {
  if (result.case !== "error") return true;
  return request.case === "view" && result.value.code === Code.UNAVAILABLE;
}

/** A copy of a request that the session will need, and that its caller can no longer change. */
export function copyForSession(request: Request): RequestMessage["request"] | undefined {
  if (!["join", "view", "subscribe"].includes(request.case)) return undefined;
  return clone(RequestSchema, create(RequestSchema, { request })).request;
}

/** What the server holds for a connection, and a new one must be given again. */
export class Session {
  private view: View | undefined;
  private subscription: { filters: Subscribe; madeUnder: View | undefined } | undefined;

  /** The world goes by its real name once joined, since another node may have another default. */
  constructor(public world: string) {}

  note(request: RequestMessage["request"], result: Result): void {
    if (request.case === undefined || !tookEffect(request, result)) return;
    if (result.case === "joined") {
      this.world = result.value.world;
      this.view = this.subscription = undefined;
    }
    if (request.case === "view") this.view = request.value;
    if (request.case === "subscribe") {
      this.subscription = { filters: request.value, madeUnder: this.view };
    }
  }

  /** With `follows`, the world has moved while the client was in it. */
  restoringRequests({ maxViewRadius }: Welcome, follows: boolean): Request[] {
    const { view, subscription } = this;
    const requests: Request[] = [{ case: "join", value: { world: this.world, follows } }];
    const look = (at: View | undefined): void => {
      if (!at) return;
      requests.push({ case: "view", value: { ...at, radius: Math.min(at.radius, maxViewRadius) } });
    };
    // A builder may name only blocks that are in view, so such filters need the view of their time.
    const namesBlocks = subscription?.filters.filters.some(({ source }) => source.case);
    const firstView = namesBlocks ? subscription?.madeUnder : view;
    look(firstView);
    if (subscription) requests.push({ case: "subscribe", value: subscription.filters });
    if (view !== firstView) look(view);
    return requests;
  }
}
