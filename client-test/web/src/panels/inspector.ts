import type { Cell, Point } from "busbar";
import { type Changes_Change as Change, type Why, Why_Cause as Cause } from "busbar/protocol";

import type { Game } from "../game";
import { type Child, div, element, render } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { showReadout } from "../ui/readout";
import { readable, sentence } from "../ui/text";
import { Kind, titleOf } from "../world/content";
import { formatPoint, same } from "../world/geometry";
import { showChanges } from "./changes";
import { showLinks, showPoles } from "./links";
import { NetworkCharts } from "./network-charts";
import { Settings } from "./settings";

const cures: Partial<Record<Cause, string>> = {
  [Cause.NEEDS_OWN_OUTPUT]:
    "Such a plant cannot start by itself. Feed it from outside for a moment, as with a generator or a charged battery on its wire.",
  [Cause.CONTACT_FULL]: "Use a thicker conduit there, or add a second contact.",
};

export function inspectorPanel(game: Game): Panel {
  const { mirror } = game;
  const readout = div("");
  const explanation = div("");
  const links = div("");
  const poles = div("");
  const changeList = div("changes");
  const charts = new NetworkCharts(game);
  const settings = new Settings(game);
  const details = div("", explanation, links, poles, charts.root, settings.root);
  let answers: { at: Point; why?: Why; changes?: Change[] } | undefined;

  async function poll(): Promise<void> {
    const at = game.selected;
    if (!at) return;
    const [why, changes] = await Promise.all([
      mirror.cellAt(at)?.machine && game.query("why", { position: at }),
      game.query("changes", { position: at }),
      charts.poll(),
    ]);
    answers = { at, why, changes: changes?.changes };
  }

  function explain({ cause, message, position }: Why, { at, type }: Cell): Child {
    // The message of a converter that runs may still warn of a neighbour that feeds it back.
    if (cause === Cause.RUNNING && type.kind !== Kind.CONVERTER) return undefined;
    const title = titleOf((cause in Cause ? Cause[cause] : "held back").toLowerCase());
    const link = position && !same(position, at) && placeLink(game, position);
    const isNormal = cause === Cause.RUNNING || (type.surplus && cause !== Cause.NO_CONTACT);
    return div(
      isNormal ? "why calm" : "why",
      div("heading", element("strong", {}, title), link),
      sentence(readable(message, mirror.content)),
      element("p.muted", {}, cures[cause]),
    );
  }

  function showNoBlock(at: Point): void {
    const isInView = mirror.revisionOf({ x: at.x >> 4, z: at.z >> 4 }) !== undefined;
    render(readout, [at, isInView], () => [
      element("strong", {}, isInView ? "Air" : "Out of view"),
      div("muted", formatPoint(at)),
    ]);
  }

  function refresh(): void {
    const at = game.selected;
    if (!at) return;
    const cell = mirror.cellAt(at);
    const { why, changes = [] } = answers && same(answers.at, at) ? answers : {};
    showChanges(changeList, changes);
    details.hidden = !cell;
    if (!cell) {
      showNoBlock(at);
      return;
    }
    showReadout(readout, mirror, cell);
    render(explanation, why, () => [why && explain(why, cell)]);
    showLinks(links, game, cell);
    showPoles(poles, game, cell);
    charts.refresh();
    settings.show(cell);
  }

  return {
    title: "Inspector",
    root: div("body", readout, details, changeList),
    leavesFocus: true,
    refresh,
    poll,
    onClose: () => (game.selected = undefined),
  };
}
