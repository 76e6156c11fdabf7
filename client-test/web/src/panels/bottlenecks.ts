import { amountOf } from "busbar";
import { type Bottlenecks_Bottleneck as Bottleneck, Why_Cause as Cause } from "busbar/protocol";

import { type Game, listedBottlenecks } from "../game";
import { div, element, render, span } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { formatRate } from "../world/amounts";
import { titleOf, unitNamed } from "../world/content";
import { origin } from "../world/geometry";

export function bottlenecksPanel(game: Game): Panel {
  const { mirror } = game;
  const root = div("body");

  function explain({ cause, resource, machine }: Bottleneck): string {
    if (cause === Cause.SHORTAGE) return `Too little ${resource} is made for the machines here`;
    const type = machine && mirror.cellAt(machine)?.type;
    return type
      ? `The ${titleOf(type.name).toLowerCase()} needs a thicker contact, or one more`
      : `A thicker conduit here would bring more ${resource}`;
  }

  function item(bottleneck: Bottleneck): HTMLElement {
    const { cause, position = origin, resource, cost } = bottleneck;
    return element(
      "li.item",
      {},
      div(
        "heading",
        element("strong", {}, cause === Cause.SHORTAGE ? "Shortage" : "Full contact"),
        span(
          "place",
          placeLink(game, position, () => (game.selected = position)),
        ),
        span("cost", formatRate(amountOf(cost), unitNamed(mirror.content, resource))),
      ),
      div("muted", explain(bottleneck)),
    );
  }

  function refresh(): void {
    const { bottlenecks } = game;
    const summary =
      bottlenecks.length === 0
        ? "No full contact and no shortage holds back a machine around here."
        : "What machines around here would gain if each were cured, worst first.";
    render(root, bottlenecks, () => [
      element("p.muted", {}, summary),
      bottlenecks.length > 0 && element("ol.list", {}, ...bottlenecks.map(item)),
      bottlenecks.length === listedBottlenecks &&
        element("p.muted", {}, `These are the worst ${listedBottlenecks}.`),
    ]);
  }

  return { title: "Bottlenecks", root, refresh, onClose: () => (game.selected = undefined) };
}
