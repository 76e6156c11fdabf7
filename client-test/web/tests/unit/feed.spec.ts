import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { ServerMessageSchema } from "busbar/v1/protocol_pb";

import { Feed } from "../../src/net/feed";

test("a flood of edits is bounded, and leaves other news in the feed", () => {
  const fired = { name: "constructor", arguments: [{ name: "owner", value: "alice" }] };
  const placed = { name: "block_placed", arguments: [{ name: "type", value: "thin_wire" }] };
  const events = [fired, ...Array.from({ length: 1000 }, () => placed)];
  const feed = new Feed();
  feed.apply(create(ServerMessageSchema, { message: { case: "events", value: { events } } }));
  const texts = feed.entries(["building", "triggers"]).map(({ text }) => text);
  expect(texts).toHaveLength(101);
  expect(texts.slice(0, 2)).toEqual([
    "alice's trigger constructor fired",
    "The console placed thin wire",
  ]);
});
