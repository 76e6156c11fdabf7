import type { EditResult } from "busbar/protocol";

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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
