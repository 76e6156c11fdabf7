import type { Point } from "busbar";
import type { Event, ServerMessage } from "busbar/protocol";

import { readable } from "../ui/text";
import { titleOf } from "../world/content";

export type Topic = "chat" | "alerts" | "triggers" | "building" | "server";

export interface Entry {
  readonly topic: Topic;
  readonly text: string;
  readonly time: Date;
  readonly at?: Point;
  /** Of a chat line. */
  readonly isFromConsole?: boolean;
}

type News = Omit<Entry, "time">;

const entriesPerTopic = 100;

type Wording = (argument: (name: string) => string) => string;

/** The built-in events. Any other name is a trigger's. */
const wordings = new Map<string, [Topic, Wording]>([
  [
    "block_placed",
    ["building", (a) => `${a("player")} ${a("moved") ? "put down" : "placed"} ${a("type")}`],
  ],
  [
    "block_broken",
    ["building", (a) => `${a("player")} ${a("moved") ? "picked up" : "broke"} ${a("type")}`],
  ],
  ["link_added", ["building", (a) => `${a("player")} added a link (to ${a("other")})`]],
  ["link_removed", ["building", (a) => `${a("player")} removed a link (to ${a("other")})`]],
  ["area_changed", ["building", (a) => `${a("player")} changed ${a("blocks")} blocks`]],
  ["networks_merged", ["building", () => "Networks merged"]],
  ["network_split", ["building", () => "A network split"]],
  ["shortage_begun", ["alerts", (a) => `A shortage of ${a("resource")} began`]],
  ["shortage_ended", ["alerts", (a) => `A shortage of ${a("resource")} ended`]],
  ["storage_full", ["alerts", (a) => `A store of ${a("resource")} is full`]],
  ["storage_empty", ["alerts", (a) => `A store of ${a("resource")} is empty`]],
  ["budget_spent", ["alerts", () => "A budget is spent"]],
  ["trigger_failed", ["triggers", (a) => `Trigger ${a("trigger")} failed: ${a("error")}`]],
  ["player_joined", ["chat", (a) => `${a("player")} joined`]],
  ["player_left", ["chat", (a) => `${a("player")} left`]],
  ["chunk_loaded", ["server", () => "A chunk was loaded"]],
  ["chunk_unloaded", ["server", () => "A chunk was unloaded"]],
  ["world_saved", ["server", () => "The world was saved"]],
]);

function placeOf({ source }: Event): Point | undefined {
  if (source.case !== "chunk") return source.value;
  return { x: source.value.x * 16, y: 0, z: source.value.z * 16 };
}

/** A player who follows the world to another node has been in it all along. */
function isNews({ name, arguments: all }: Event): boolean {
  return name !== "player_joined" || !all.some((each) => each.name === "follows");
}

function describe(event: Event): News {
  const argument = (name: string): string => {
    const value = event.arguments.find((each) => each.name === name)?.value ?? "";
    if (name === "type") return titleOf(value).toLowerCase();
    if (name === "error") return readable(value);
    if (name === "other") return value.replaceAll(",", " ");
    return value === "" && (name === "player" || name === "owner") ? "The console" : value;
  };
  const [topic, wording] = wordings.get(event.name) ?? [
    "triggers",
    () => `${argument("owner")}'s trigger ${event.name} fired`,
  ];
  return { topic, text: wording(argument), at: placeOf(event) };
}

/** One line for all that read alike, such as the blocks of one drag. It has the first one's place. */
function folded(news: News[]): News[] {
  const groups = new Map<string, { first: News; count: number }>();
  for (const each of news) {
    const { first = each, count = 0 } = groups.get(each.text) ?? {};
    groups.set(each.text, { first, count: count + 1 });
  }
  return [...groups.values()].map(({ first, count }) =>
    count > 1 ? { ...first, text: `${first.text} × ${count}` } : first,
  );
}

/** Recent events and chat. Each topic has its own room, so that a busy one drowns no other. */
export class Feed {
  private count = 0;
  private readonly topics = new Map<Topic, (Entry & { number: number })[]>();

  apply({ message }: ServerMessage): void {
    if (message.case === "chat") {
      const { from, text } = message.value;
      this.add({ topic: "chat", text: from ? `${from}: ${text}` : text, isFromConsole: !from });
    } else if (message.case === "events") {
      const { events, dropped } = message.value;
      for (const entry of folded(events.filter(isNews).map(describe))) this.add(entry);
      if (dropped > 0n) this.add({ topic: "server", text: `${dropped} more events were left out` });
    }
  }

  /** Oldest first. */
  entries(topics: Iterable<Topic>): Entry[] {
    const entries = [...topics].flatMap((topic) => this.topics.get(topic) ?? []);
    return entries.sort((a, b) => a.number - b.number);
  }

  private add(entry: News): void {
    const entries = this.topics.get(entry.topic) ?? [];
    entries.push({ ...entry, time: new Date(), number: this.count++ });
    if (entries.length > entriesPerTopic) entries.shift();
    this.topics.set(entry.topic, entries);
  }
}
