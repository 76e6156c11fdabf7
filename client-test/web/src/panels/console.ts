import { Role } from "busbar/protocol";

import type { Game } from "../game";
import { div, element } from "../ui/dom";
import { lineForm, textField } from "../ui/forms";
import type { Panel } from "../ui/panel-stack";
import { messageOf } from "../ui/text";
import { clamp } from "../world/geometry";

const keptEntries = 400;

export function consolePanel(game: Game): Panel {
  const log = element(
    "div.log.code",
    { role: "log", tabIndex: 0 },
    div("muted", "Type help for the list of commands."),
  );
  const field = textField("Command", { className: "code first-field" });
  const history: string[] = [];
  let recalled = 0;

  async function run(line: string): Promise<void> {
    recalled = history.push(line);
    const entry = log.appendChild(div("", div("command", `> ${line}`)));
    if (log.childElementCount > keptEntries) log.firstChild?.remove();
    entry.append(
      await game.client.request("command", { line }).then(
        ({ text }) => div("", text),
        (error: unknown) => div("error", messageOf(error)),
      ),
    );
    log.scrollTop = log.scrollHeight;
  }

  field.onkeydown = (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    recalled = clamp(recalled + (event.key === "ArrowUp" ? -1 : 1), 0, history.length);
    field.value = history[recalled] ?? "";
  };

  return {
    title: "Console",
    root: div("body tall wide", log, lineForm(field, "Run", run)),
    isAllowed: () => game.role === Role.ADMIN,
  };
}
