import type { Worlds_World as World } from "busbar/protocol";

import { presentAddress } from "../browser/address";
import { type Login, worldsFor } from "../net/nodes";
import { div, element } from "./dom";
import { choice, form, labelled, showProblem, submitButton, textField } from "./forms";
import { showWorlds } from "./worlds";

export function loginScreen(
  last: Login,
  refusal: string,
  onJoin: (login: Login, world: string) => Promise<void>,
): HTMLElement {
  const name = textField("Name", { value: last.name, required: true });
  const token = textField("Token", {
    value: last.token,
    type: "password",
    placeholder: "If the server needs one",
  });
  const world = choice("World", []);
  const login = (): Login => ({ name: name.value.trim(), token: token.value.trim() });
  let worlds: readonly World[] = [];

  /** The server tells its worlds only to those whom it lets in. */
  async function listWorlds(): Promise<void> {
    const listed = worlds.length === 0 && (await worldsFor(login()).catch(() => undefined));
    if (!listed) return;
    worlds = listed.worlds;
    showWorlds(world, worlds, world.value || listed.defaultWorld);
  }

  const card = form(
    "card",
    () => onJoin(login(), world.value),
    div("brand", element("img", { src: "icon.svg", alt: "" }), element("h1", {}, "Busbar")),
    element("p.muted", {}, "Build wire and pipe networks together."),
    ...[name, token, world].map(labelled),
    submitButton("Join"),
  );
  name.onfocus = () => name.select();
  name.onchange = token.onchange = listWorlds;
  showWorlds(world, worlds, presentAddress().world);
  showProblem(card, refusal);
  void listWorlds();
  return element("main.login", {}, card);
}
