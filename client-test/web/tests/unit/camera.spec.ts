import { expect, test } from "@playwright/test";

import { Camera } from "../../src/view/camera";
import { parsePoint } from "../../src/world/geometry";

function screenCamera(): Camera {
  return Object.assign(new Camera(), { width: 1000, height: 600 });
}

test("a zoom keeps what is under the pointer there", () => {
  const camera = screenCamera();
  const pointer = { x: 90, y: 500 };
  const before = camera.blockAt(pointer);
  for (const factor of [2, 100, 0.0001]) {
    camera.zoomBy(factor, pointer);
    expect(camera.blockAt(pointer)).toEqual(before);
  }
});

test("the view is around the camera's chunk, within the server's limit", () => {
  const camera = screenCamera();
  camera.lookAt({ x: -1, y: 0, z: 16 });
  expect(camera.view(8)).toEqual({ centre: { x: -1, z: 1 }, radius: 3 });
  camera.zoomBy(0.01);
  expect(camera.view(4).radius).toBe(4);
});

test("a typed place has three whole numbers, inside the world", () => {
  expect(parsePoint(" 1, -2 3 ")).toEqual({ x: 1, y: -2, z: 3 });
  for (const text of ["1 2", "1 2 3.5", "0 32768 0", "x y z"])
    expect(parsePoint(text)).toBeUndefined();
});
