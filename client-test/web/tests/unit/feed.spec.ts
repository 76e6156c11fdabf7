import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { ServerMessageSchema } from "busbar/protocol";

import { Feed } from "../../src/net/feed";

const fired = { name: "constructor", arguments: [{ name: "owner", value: "alice" }] };
const placed = { name: "block_placed", arguments: [{ name: "type", value: "thin_wire" }] };

function tell(feed: Feed, ...events: (typeof placed)[]): void {
  feed.apply(create(ServerMessageSchema, { message: { case: "events", value: { events } } }));
}

test("events of one tick that read alike make one line", () => {
  const feed = new Feed();
  tell(feed, placed, fired, placed, placed);
  expect(feed.entries(["building", "triggers"]).map(({ text }) => text)).toEqual([
    "The console placed thin wire × 3",
    "alice's trigger constructor fired",
  ]);
});

test("a move and a link are told apart from building", () => {
  const feed = new Feed();
  const moved = [...placed.arguments, { name: "moved", value: "true" }];
  tell(
    feed,
    { name: "block_broken", arguments: moved },
    { name: "block_placed", arguments: moved },
    { name: "link_removed", arguments: [{ name: "other", value: "9,0,-3" }] },
  );
  expect(feed.entries(["building"]).map(({ text }) => text)).toEqual([
    "The console picked up thin wire",
    "The console put down thin wire",
    "The console removed a link (to 9 0 -3)",
  ]);
});

test("a flood of edits is bounded, and leaves other news in the feed", () => {
  const feed = new Feed();
  tell(feed, fired);
  for (let tick = 0; tick < 1000; tick++) tell(feed, placed);
  const texts = feed.entries(["building", "triggers"]).map(({ text }) => text);
  expect(texts).toHaveLength(101);
  expect(texts.slice(0, 2)).toEqual([
    "alice's trigger constructor fired",
    "The console placed thin wire",
  ]);
});
