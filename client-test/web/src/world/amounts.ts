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
