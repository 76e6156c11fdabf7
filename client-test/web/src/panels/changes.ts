// The history of a place.
import type { Changes_Change as Change } from "busbar/protocol";

import { element, render } from "../ui/dom";
import { row } from "../ui/readout";
import { readable } from "../ui/text";
import { titleOf } from "../world/content";
import { formatPoint } from "../world/geometry";

function deedOf({ before, after, cause, settings, linked, unlinked }: Change): string {
  const nameOf = (type: string): string => titleOf(type).toLowerCase();
  const deeds = [
    before !== after && (after === "air" ? `broke ${nameOf(before)}` : `placed ${nameOf(after)}`),
    ...settings.map((each) =>
      readable(`set ${nameOf(each.name)} from ${each.before} to ${each.after}`),
    ),
    linked.length > 0 && `linked it to ${linked.map(formatPoint).join(", ")}`,
    unlinked.length > 0 && `unlinked it from ${unlinked.map(formatPoint).join(", ")}`,
  ];
  const fallback = cause === "extract" ? "took from it" : `placed ${nameOf(after)} again`;
  return deeds.filter(Boolean).join(" and ") || fallback;
}

function changeRow(change: Change): HTMLElement {
  const { player, unixSeconds, cause } = change;
  const time = new Date(Number(unixSeconds) * 1000);
  return row({
    name: `${player || "The console"} ${deedOf(change)}${cause === "edit" ? "" : ` (${cause})`}`,
    value: time.toLocaleString("en-GB", { dateStyle: "short", timeStyle: "short" }),
  });
}

export function showChanges(parent: HTMLElement, changes: Change[]): void {
  render(parent, changes, () => [
    changes.length > 0 && element("h3", {}, "History"),
    ...changes.map(changeRow),
  ]);
}
