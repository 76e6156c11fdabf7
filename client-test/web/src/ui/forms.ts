// The one way to submit: once at a time, with what went wrong shown beside the fields.
import { type Child, element, setText } from "./dom";
import { messageOf, sentence } from "./text";

export function textField(
  label: string,
  properties: Partial<HTMLInputElement> = {},
): HTMLInputElement {
  return element("input", {
    ariaLabel: label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    ...properties,
  });
}

export function choice(label: string, options: readonly string[]): HTMLSelectElement {
  return element(
    "select",
    { ariaLabel: label },
    ...options.map((option) => element("option", {}, option)),
  );
}

export function labelled(control: HTMLElement): HTMLLabelElement {
  return element("label.field", {}, element("span", {}, control.ariaLabel ?? ""), control);
}

export function submitButton(text: string): HTMLButtonElement {
  return element("button.primary", { type: "submit" }, text);
}

export function showProblem(made: HTMLFormElement, text: string): void {
  const problem = made.querySelector(".problem");
  if (problem) setText(problem, sentence(text));
}

function setBusy(made: HTMLFormElement, isBusy: boolean): void {
  made.setAttribute("aria-busy", String(isBusy));
  for (const field of made.querySelectorAll<HTMLInputElement>("input, textarea"))
    field.readOnly = isBusy;
}

/** While `submit` is under way the fields take no input, which a reset would lose. */
export function form(
  className: string,
  submit: () => unknown,
  ...children: Child[]
): HTMLFormElement {
  const problem = element("p.problem", { role: "alert" });
  const made = element("form", { className }, ...children, problem);

  async function run(): Promise<void> {
    showProblem(made, "");
    try {
      const outcome = submit();
      if (outcome instanceof Promise) setBusy(made, true);
      await outcome;
    } catch (error) {
      showProblem(made, messageOf(error));
    }
    setBusy(made, false);
  }

  made.onsubmit = (event) => {
    event.preventDefault();
    if (made.getAttribute("aria-busy") !== "true") void run();
  };
  made.addEventListener("reset", () => showProblem(made, ""));
  return made;
}

/** For lines that are typed one after another. The field is free at once, and gets back one that fails. */
export function lineForm(
  field: HTMLInputElement,
  verb: string,
  send: (line: string) => Promise<unknown>,
): HTMLFormElement {
  function submit(): void {
    const line = field.value.trim();
    field.value = "";
    if (line === "") return;
    send(line).catch((error: unknown) => {
      showProblem(made, `${messageOf(error)}: “${line}”`);
      field.value ||= line;
    });
  }
  const made = form("inline", submit, field, submitButton(verb));
  return made;
}
