// The page is built of elements and text nodes only, so nothing that a player types is markup.
import { icon, type IconName } from "./icons";

/** A part of the page. `refresh` makes it show the game's present state, and is called often. */
export interface Widget {
  readonly root: HTMLElement;
  refresh(): void;
}

export type Child = Node | string | false | undefined;

type Tag = keyof HTMLElementTagNameMap;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

/** The selector is a tag with any classes: "div.card.wide". */
export function element<T extends Tag>(
  selector: T | `${T}.${string}`,
  properties: Partial<HTMLElementTagNameMap[T]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = selector.split(".");
  const made = Object.assign(document.createElement(tag as T), properties);
  if (classes.length > 0) made.classList.add(...classes);
  made.append(...present(children));
  return made;
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { className }, ...children);
}

export function button(
  onPress: (event: MouseEvent) => unknown,
  ...children: Child[]
): HTMLButtonElement {
  return element(
    "button",
    { type: "button", onclick: (event) => void onPress(event) },
    ...children,
  );
}

export function iconButton(
  name: IconName,
  label: string,
  onPress: () => unknown,
): HTMLButtonElement {
  return Object.assign(button(onPress, icon(name)), {
    className: "icon",
    title: label,
    ariaLabel: label,
  });
}

export function setPressed(target: HTMLElement, pressed: boolean): void {
  if (target.ariaPressed !== String(pressed)) target.ariaPressed = String(pressed);
}

const shownStates = new WeakMap<Element, string>();

function controlsIn(parent: Element): HTMLElement[] {
  return [...parent.querySelectorAll<HTMLElement>("a, button, input, select, textarea")];
}

function nameOf(control: Element): string {
  return control.ariaLabel ?? control.textContent;
}

/** Builds the children anew only if `state` has changed. The focus goes to its control's successor. */
export function render(parent: Element, state: unknown, build: () => Child[]): void {
  const text = JSON.stringify([state], (_, value: unknown) =>
    typeof value === "bigint" ? String(value) : value,
  );
  if (shownStates.get(parent) === text) return;
  shownStates.set(parent, text);
  const focused = document.activeElement;
  const index = controlsIn(parent).findIndex((each) => each === focused);
  parent.replaceChildren(...present(build()));
  if (!focused || index < 0) return;
  const controls = controlsIn(parent);
  const successor = controls.find((each) => nameOf(each) === nameOf(focused));
  // A list that has lost its row keeps the focus itself, and not the row that has moved up.
  const fallback = focused.ariaLabel === null ? controls[index] : undefined;
  (successor ?? fallback ?? parent.closest<HTMLElement>("[tabindex]"))?.focus({
    preventScroll: true,
  });
}

export function setText(parent: Element, text: string): void {
  render(parent, text, () => [text]);
}

/** Makes a change to a log, and keeps to its end unless the player has scrolled back. */
export function followingEnd(log: HTMLElement, change: () => void): void {
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  change();
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}
