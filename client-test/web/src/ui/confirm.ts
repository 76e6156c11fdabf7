import { button, div, element } from "./dom";

/**
 * Asks before something that no undo takes back. The rest of the page takes no input meanwhile, so
 * the second half of a double click does nothing.
 */
export function confirm(question: string, verb: string): Promise<boolean> {
  const dialog = element("dialog.card", { role: "alertdialog", ariaLabel: question });
  const cancel = button(() => dialog.close(), "Cancel");
  const agree = element("button.primary", { type: "button" }, verb);
  agree.onclick = ({ detail: clicks }) => {
    if (clicks < 2) dialog.close(verb);
  };
  dialog.append(element("p", {}, question), div("choices", cancel, agree));
  // Keys are for the question alone, and not for the map behind it.
  dialog.onkeydown = (event) => event.stopPropagation();
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    };
  });
}
