import { type Changes_Change as Change, type Why, Why_Cause as Cause } from "busbar/v1/protocol_pb";

import type { Game } from "../game";
import { type Child, div, element, render } from "../ui/dom";
import type { Panel } from "../ui/panel-stack";
import { placeLink } from "../ui/place-link";
import { row, showReadout } from "../ui/readout";
import { sentence } from "../ui/text";
import { titleOf } from "../world/content";
import { type Point, same } from "../world/geometry";
import { NetworkCharts } from "./network-charts";
import { showSettings } from "./settings";

const shownChanges = 5;

function changeRow({ player, unixSeconds, before, after, cause }: Change): HTMLElement {
  const nameOf = (type: string): string => titleOf(type).toLowerCase();
  const deed =
    before === after
      ? "set it"
      : after === "air"
        ? `broke ${nameOf(before)}`
        : `placed ${nameOf(after)}`;
  const time = new Date(Number(unixSeconds) * 1000);
  return row({
    name: `${player || "The console"} ${deed}${cause === "edit" ? "" : ` (${cause})`}`,
    value: time.toLocaleString("en-GB", { dateStyle: "short", timeStyle: "short" }),
  });
}

export function inspectorPanel(game: Game): Panel {
  const readout = div("");
  const explanation = div("");
  const settings = div("");
  const changeList = div("changes");
  const charts = new NetworkCharts(game);
  const missing = element("p.muted", {}, "The block is gone, or out of view.");
  const content = div("", readout, explanation, charts.root, settings, changeList);
  let answers: { at: Point; why?: Why; changes: Change[] } | undefined;

  async function poll(): Promise<void> {
    const at = game.selected;
    const cell = at && game.mirror.cellAt(at);
    if (!cell) return;
    const [why, changes] = await Promise.all([
      cell.machine && game.ask({ case: "why", value: { position: at } }),
      game.ask({ case: "changes", value: { position: at } }),
      charts.poll(),
    ]);
    answers = {
      at,
      why: why?.case === "why" ? why.value : undefined,
      changes: changes.case === "changes" ? changes.value.changes.slice(0, shownChanges) : [],
    };
  }

  function explain({ cause, message, position }: Why, at: Point): Child {
    if (cause === Cause.RUNNING) return undefined;
    const title = titleOf((cause in Cause ? Cause[cause] : "held back").toLowerCase());
    const link = position && !same(position, at) && placeLink(game, position);
    return div("why", div("heading", element("strong", {}, title), link), sentence(message));
  }

  function refresh(): void {
    const cell = game.selected && game.mirror.cellAt(game.selected);
    [content.hidden, missing.hidden] = [!cell, Boolean(cell)];
    if (!cell) return;
    const { why, changes = [] } = answers && same(answers.at, cell.at) ? answers : {};
    showReadout(readout, game.mirror, cell);
    render(explanation, why, () => [why && explain(why, cell.at)]);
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
