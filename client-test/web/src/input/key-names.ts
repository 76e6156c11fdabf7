type Keystroke = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey">;

/** By their places on a US keyboard. */
const signs: Partial<Record<string, string>> = { Minus: "-", Equal: "=", Slash: "/" };

/**
 * The names that a keystroke may go by, best first: "ctrl+shift+z", "arrowup" or "?". A Latin letter
 * goes by its print. Where the layout has none, as in Russian or Greek, a key goes by its place.
 */
export function namesOf({ key, code, ctrlKey, metaKey, shiftKey }: Keystroke): string[] {
  const modifiers = ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : "";
  const printed = key.toLowerCase();
  const placed = /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? signs[code];
  // With Shift, a key is pressed for the sign that it prints.
  const goesByPlace = !(code in signs) && !shiftKey;
  const names =
    /^[a-z]$/.test(printed) || !placed
      ? [printed]
      : goesByPlace
        ? [placed, printed]
        : [printed, placed];
  return names.map((name) => modifiers + name);
}
