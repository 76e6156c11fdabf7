import { expect, test } from "@playwright/test";

import { formatAddress, parseAddress } from "../../src/browser/address";
import { namesOf } from "../../src/input/key-names";

test("an address is read back, and nonsense in one is left out", () => {
  const address = { world: "a&b", at: { x: -3, y: 32767, z: 9 }, zoom: 12 };
  expect(parseAddress(formatAddress(address))).toEqual(address);
  for (const hash of ["", "#", "#at=1,2&zoom=-4", "#at=0,99999,0&zoom=Infinity", "#%&=&zoom=x"])
    expect(parseAddress(hash)).toEqual({ world: "" });
});

test("a key goes by its Latin letter, or else by its place", () => {
  const plain = { ctrlKey: false, metaKey: false, shiftKey: false };
  const cases = [
    [{ key: "z", code: "KeyY", ctrlKey: true }, "ctrl+z"],
    [{ key: "я", code: "KeyZ", ctrlKey: true }, "ctrl+z"],
    [{ key: "Я", code: "KeyZ", metaKey: true, shiftKey: true }, "ctrl+shift+z"],
    [{ key: "/", code: "KeyQ" }, "q"],
    [{ key: "é", code: "Digit2" }, "2"],
    [{ key: "/", code: "Digit7", shiftKey: true }, "/"],
    [{ key: "-", code: "Slash" }, "-"],
  ] as const;
  for (const [stroke, name] of cases) {
    const [best] = namesOf({ ...plain, ...stroke }).filter((each) => /^[ -~]+$/.test(each));
    expect(best).toBe(name);
  }
});
