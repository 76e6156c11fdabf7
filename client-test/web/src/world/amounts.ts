// Amounts are exact counts of thousandths. They become numbers only to be drawn.
import type { Level, Total } from "busbar/v1/world_pb";

export function amountOf(total: Total | undefined): bigint {
  return total ? total.high * 10n ** 18n + total.low : 0n;
}

/** The tick may be an estimate, so the value is kept between 0 and the capacity. */
export function levelAt(level: Level | undefined, tick: bigint, capacity?: bigint): bigint {
  if (!level) return 0n;
  const value = amountOf(level.amount) + amountOf(level.rate) * (tick - level.tick);
  if (value < 0n) return 0n;
  return capacity !== undefined && value > capacity ? capacity : value;
}

export function ratio(part: bigint, whole: bigint): number {
  return whole === 0n ? 0 : Number(part) / Number(whole);
}

/** As a property takes it: "1234.5". */
export function plainAmount(amount: bigint): string {
  if (amount < 0n) return `-${plainAmount(-amount)}`;
  const fraction = String(amount % 1000n).padStart(3, "0");
  return `${amount / 1000n}.${fraction}`.replace(/\.?0*$/, "");
}

/** Exact, for people: "1,234.5". */
export function formatAmount(amount: bigint): string {
  return plainAmount(amount).replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"));
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Rounded, where there is little room: "1.23K". */
export function shortAmount(amount: bigint | number): string {
  return compact.format(Number(amount) / 1000);
}

/** Only all is 100%, and only nothing is 0%. */
export function formatPercent(fraction: number): string {
  const percent = Math.round(fraction * 100);
  if (percent === 100 && fraction < 1) return "99%";
  return percent === 0 && fraction > 0 ? "<1%" : `${percent}%`;
}
