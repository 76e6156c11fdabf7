import type { View } from "../net/connection";
import { type Box, clamp, type Point, sizeOf, worldBounds } from "../world/geometry";

export const defaultZoom = 36;
const leastFramingZoom = 24;
const minZoom = 6;
const maxZoom = 96;

export interface Pixel {
  readonly x: number;
  readonly y: number;
}

export interface Rectangle extends Pixel {
  readonly width: number;
  readonly height: number;
}

/** Looks down on one height, with north at the top. */
export class Camera {
  /** The middle of the screen. A block reaches from its own coordinates to the next. */
  x = 0.5;
  z = 0.5;
  y = 0;
  /** Pixels a block. */
  zoom = defaultZoom;
  width = 0;
  height = 0;

  /** The point of the world under a pixel, with fractions of a block. */
  toWorld({ x, y }: Pixel): Point {
    return {
      x: this.x + (x - this.width / 2) / this.zoom,
      y: this.y,
      z: this.z + (y - this.height / 2) / this.zoom,
    };
  }

  blockAt(pixel: Pixel): Point {
    const { x, y, z } = this.toWorld(pixel);
    return { x: Math.floor(x), y, z: Math.floor(z) };
  }

  middle(): Point {
    return { x: Math.floor(this.x), y: this.y, z: Math.floor(this.z) };
  }

  /** The north-west corner of a block. */
  toScreen({ x, z }: Point): Pixel {
    return {
      x: (x - this.x) * this.zoom + this.width / 2,
      y: (z - this.z) * this.zoom + this.height / 2,
    };
  }

  rectangleOf(box: Box): Rectangle {
    const size = sizeOf(box);
    return { ...this.toScreen(box.low), width: size.x * this.zoom, height: size.z * this.zoom };
  }

  visible(): Box {
    return {
      low: this.blockAt({ x: 0, y: 0 }),
      high: this.blockAt({ x: this.width, y: this.height }),
    };
  }

  /** The chunks to ask for: those on screen, and some around them for the minimap. */
  view(maxRadius: number): View {
    const reach = Math.max(this.width, this.height) / 2 / this.zoom;
    return {
      centre: { x: this.middle().x >> 4, z: this.middle().z >> 4 },
      radius: Math.min(Math.ceil(reach / 16) + 2, maxRadius),
    };
  }

  /** Puts a point of the world in the middle of the screen. */
  moveTo({ x, y, z }: Point): void {
    const { low, high } = worldBounds;
    this.x = clamp(x, low.x, high.x);
    this.y = clamp(y, low.y, high.y);
    this.z = clamp(z, low.z, high.z);
  }

  lookAt({ x, y, z }: Point): void {
    this.moveTo({ x: x + 0.5, y, z: z + 0.5 });
  }

  /** Shows a box, or as much of it as can be made out. */
  frame(box: Box): void {
    const size = sizeOf(box);
    const fitting = Math.min(this.width / (size.x + 2), this.height / (size.z + 2));
    this.zoom = clamp(Math.floor(fitting), leastFramingZoom, defaultZoom);
    this.moveTo({ x: box.low.x + size.x / 2, y: this.y, z: box.low.z + size.z / 2 });
  }

  pan({ x, y }: Pixel): void {
    this.moveTo({ x: this.x + x / this.zoom, y: this.y, z: this.z + y / this.zoom });
  }

  climb(blocks: number): void {
    this.moveTo({ x: this.x, y: this.y + blocks, z: this.z });
  }

  /** What is under the pixel stays there. */
  zoomBy(factor: number, pixel: Pixel = { x: this.width / 2, y: this.height / 2 }): void {
    const before = this.toWorld(pixel);
    this.zoom = clamp(this.zoom * factor, minZoom, maxZoom);
    const after = this.toWorld(pixel);
    this.moveTo({ x: this.x + before.x - after.x, y: this.y, z: this.z + before.z - after.z });
  }
}
