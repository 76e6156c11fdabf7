// Amounts are exact counts of thousandths.
import type { Level, Total } from "busbar/protocol";

/** A total as one count of thousandths. One that is absent is 0. */
export function amountOf(total: Total | undefined): bigint {
  return total ? total.high * 10n ** 18n + total.low : 0n;
}

/** A level's value at a tick. That may be an estimate, so it is kept from 0 to the capacity. */
export function levelAt(level: Level | undefined, tick: bigint, capacity?: bigint): bigint {
  if (!level) return 0n;
  const value = amountOf(level.amount) + amountOf(level.rate) * (tick - level.tick);
  if (value < 0n) return 0n;
  return capacity !== undefined && value > capacity ? capacity : value;
}
