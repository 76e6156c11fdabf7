import type { Cell, Point } from "busbar";
import { type Changes_Change as Change, type Why, Why_Cause as Cause } from "busbar/protocol";

import type { Game } from "../game";
import { type Child, div, element, render } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { row, showReadout } from "../ui/readout";
import { sentence } from "../ui/text";
import { Kind, titleOf } from "../world/content";
import { formatPoint, same } from "../world/geometry";
import { showLinks, showPoles } from "./links";
import { NetworkCharts } from "./network-charts";
import { showSettings } from "./settings";

const shownChanges = 5;

function deedOf({ before, after, linked, unlinked }: Change): string {
  const nameOf = (type: string): string => titleOf(type).toLowerCase();
  const deeds = [
    before !== after && (after === "air" ? `broke ${nameOf(before)}` : `placed ${nameOf(after)}`),
    linked.length > 0 && `linked it to ${linked.map(formatPoint).join(", ")}`,
    unlinked.length > 0 && `unlinked it from ${unlinked.map(formatPoint).join(", ")}`,
  ];
  return deeds.filter(Boolean).join(" and ") || "set it";
}

function changeRow(change: Change): HTMLElement {
  const { player, unixSeconds, cause } = change;
  const time = new Date(Number(unixSeconds) * 1000);
  return row({
    name: `${player || "The console"} ${deedOf(change)}${cause === "edit" ? "" : ` (${cause})`}`,
    value: time.toLocaleString("en-GB", { dateStyle: "short", timeStyle: "short" }),
  });
}

export function inspectorPanel(game: Game): Panel {
  const readout = div("");
  const explanation = div("");
  const links = div("");
  const poles = div("");
  const settings = div("");
  const changeList = div("changes");
  const charts = new NetworkCharts(game);
  const missing = element("p.muted", {}, "The block is gone, or out of view.");
  const content = div("", readout, explanation, links, poles, charts.root, settings, changeList);
  let answers: { at: Point; why?: Why; changes: Change[] } | undefined;

  async function poll(): Promise<void> {
    const at = game.selected;
    const cell = at && game.mirror.cellAt(at);
    if (!cell) return;
    const [why, changes] = await Promise.all([
      cell.machine && game.query("why", { position: at }),
      game.query("changes", { position: at }),
      charts.poll(),
    ]);
    answers = {
      at,
      why,
      changes: changes?.changes.slice(0, shownChanges) ?? [],
    };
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
      sentence(message),
    );
  }

  function refresh(): void {
    const cell = game.selected && game.mirror.cellAt(game.selected);
    [content.hidden, missing.hidden] = [!cell, Boolean(cell)];
    if (!cell) return;
    const { why, changes = [] } = answers && same(answers.at, cell.at) ? answers : {};
    showReadout(readout, game.mirror, cell);
    render(explanation, why, () => [why && explain(why, cell)]);
    showLinks(links, game, cell);
    showPoles(poles, game, cell);
    charts.refresh();
    showSettings(settings, game, cell);
    render(changeList, changes, () => [
      changes.length > 0 && element("h3", {}, "History"),
      ...changes.map(changeRow),
    ]);
  }

  const onClose = (): void => {
    game.selected = undefined;
  };
  return { title: "Inspector", root: div("body", content, missing), refresh, poll, onClose };
}
