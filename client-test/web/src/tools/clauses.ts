export const keywords = ["when", "for", "until", "do"] as const;

/** The parts of a trigger's text, by the words that start them. */
export type Clauses = Record<(typeof keywords)[number], string>;

export function joinClauses(clauses: Clauses): string {
  const given = keywords.filter((keyword) => clauses[keyword].trim() !== "");
  return given.map((keyword) => `${keyword} ${clauses[keyword].trim()}`).join(" ");
}

export function splitClauses(text: string): Clauses {
  const match = /^when\s+(.*?)(?:\s+for\s+(\d+))?(?:\s+until\s+(.*?))?(?:\s+do\s+(.*))?$/is.exec(
    text.trim(),
  );
  const [, when = text, ticks = "", until = "", command = ""] = match ?? [];
  return { when, for: ticks, until, do: command };
}
