import { BusbarError } from "busbar";
import { type Content, type EditResult, Error_Code as Code } from "busbar/protocol";

import { formatAmount, formatRate } from "../world/amounts";
import { unitNamed } from "../world/content";

/** The server's messages start in lower case. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: bigint | number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/** "3 blocks", "1 link" or "3 blocks and 1 link". */
export function countedChanges({ changed, links }: EditResult): string {
  const blocks = counted(changed, "block");
  if (links === 0n) return blocks;
  return changed === 0n ? counted(links, "link") : `${blocks} and ${counted(links, "link")}`;
}

/** "45 s", "20 min" or "3 h". */
export function formatDuration(seconds: number): string {
  if (seconds <= 60) return `${Math.round(seconds)} s`;
  return seconds <= 3600 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/**
 * The server writes three decimals, and "200.000" reads as two hundred thousand. This writes its
 * amounts as the page does, but for those that it quotes from the player.
 */
export function readable(message: string, content?: Content): string {
  const amounts = /((?<!\w)'[^']*')|(?<![\w.])(\d+)\.(\d{3})\b(?!\.\d)(?: (\S+) a tick)?/g;
  return message.replace(amounts, (all, quoted?: string, ...parts: (string | undefined)[]) => {
    const [whole = "", fraction = "", resource] = parts;
    if (quoted) return all;
    const amount = BigInt(whole + fraction);
    if (!resource) return formatAmount(amount);
    return `${formatRate(amount, content ? unitNamed(content, resource) : "")} of ${resource}`;
  });
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (!(error instanceof BusbarError) || error.code !== Code.KICKED) return readable(message);
  return message.startsWith("kicked") ? `you were ${message}` : `you were kicked: ${message}`;
}
