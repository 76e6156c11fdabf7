// Amounts are exact counts of thousandths. They become numbers only to be drawn.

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

/** Where there is little room, an amount is rounded: "1.23K". */
type Length = "exact" | "short";

function written(amount: bigint | number, length: Length): string {
  return length === "short" ? compact.format(Number(amount) / 1000) : formatAmount(BigInt(amount));
}

/** "1,200 FE". A resource need not have a unit. */
export function formatQuantity(
  amount: bigint | number,
  unit: string,
  length: Length = "exact",
): string {
  return `${written(amount, length)} ${unit}`.trim();
}

/** "40 FE/t". */
export function formatRate(amount: bigint | number, unit: string, length?: Length): string {
  return `${formatQuantity(amount, unit, length)}/t`;
}

/** "700 / 100,000 FE". */
export function formatFill(
  level: bigint,
  capacity: bigint,
  unit: string,
  length: Length = "exact",
): string {
  return `${written(level, length)} / ${formatQuantity(capacity, unit, length)}`;
}

/** Only all is 100%, and only nothing is 0%. */
export function formatPercent(fraction: number): string {
  const percent = Math.round(fraction * 100);
  if (percent === 100 && fraction < 1) return "99%";
  return percent === 0 && fraction > 0 ? "<1%" : `${percent}%`;
}
