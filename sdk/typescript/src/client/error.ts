import type { Error as ErrorMessage, Error_Code as Code } from "busbar/protocol";

import type { Point } from "./geometry.js";

/** Why a request, an edit or a connection failed. Its message may hold what players typed. */
export class BusbarError extends Error {
  override readonly name = "BusbarError";
  /** The block at fault, if there is one. */
  readonly position: Point | undefined;

  constructor(
    readonly code: Code,
    message: string,
    options: { position?: Point; cause?: unknown } = {},
  ) {
    super(message, options);
    this.position = options.position;
  }
}

export function errorOf({ code, message, position }: ErrorMessage): BusbarError {
  return new BusbarError(code, message, { position });
}
