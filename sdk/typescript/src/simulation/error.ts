/** In the order of the C library's results, from 1. */
const codes = [
  "invalid",
  "not_found",
  "outside_world",
  "not_loaded",
  "occupied",
  "too_large",
  "damaged",
  "unsupported",
  "out_of_memory",
  "internal_error",
] as const;

export type ErrorCode = (typeof codes)[number];

/** Why a call failed. Its message may hold what players typed. */
export class SimulationError extends Error {
  override readonly name = "SimulationError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** @internal */
export function errorOf(result: number, message: string): SimulationError {
  return new SimulationError(codes[result - 1] ?? "internal_error", message);
}

/** @internal */
export function losesWorld(result: number): boolean {
  return codes[result - 1] === "out_of_memory" || codes[result - 1] === "internal_error";
}
