import type { Login } from "../game";
import { div, element, form, labelled, submitButton, textField } from "./dom";
import { sentence } from "./text";

export function loginScreen(
  last: Login,
  refusal: string | undefined,
  onJoin: (login: Login) => void,
): HTMLElement {
  const name = textField("Name", { value: last.name, required: true });
  const token = textField("Token", {
    value: last.token,
    type: "password",
    placeholder: "If the server needs one",
  });
  const world = textField("World", { value: last.world, placeholder: "The server's default" });
  name.onfocus = () => name.select();
  return element(
    "main.login",
    {},
    form(
      "card",
      () =>
        onJoin({ name: name.value.trim(), token: token.value.trim(), world: world.value.trim() }),
      div("brand", element("img", { src: "icon.svg", alt: "" }), element("h1", {}, "Busbar")),
      element("p.muted", {}, "Build wire and pipe networks together."),
      labelled("Name", name),
      element(
        "details",
        { open: refusal !== undefined || last.token !== "" || last.world !== "" },
        element("summary.muted", {}, "Token and world"),
        labelled("Token", token),
        labelled("World", world),
      ),
      refusal && element("p.error", { role: "alert" }, sentence(refusal)),
      submitButton("Join"),
    ),
  );
}
