import { expect, test } from "@playwright/test";

import { frame, FrameReader } from "../src/client/framing.js";

test("a frame starts with its length, big-endian", () => {
  expect([...frame(new Uint8Array(258)).slice(0, 4)]).toEqual([0, 0, 1, 2]);
});

test("frames are read from pieces of any size", () => {
  const payloads = [[1, 2, 3], [], [4], [5, 6, 7, 8, 9, 10]];
  const stream = Uint8Array.from(payloads.flatMap((bytes) => [...frame(Uint8Array.from(bytes))]));
  for (let size = 1; size <= stream.length; size++) {
    const reader = new FrameReader();
    const read = [];
    for (let at = 0; at < stream.length; at += size)
      read.push(...reader.read(stream.slice(at, at + size)));
    expect(read.map((payload) => [...payload])).toEqual(payloads);
  }
});
