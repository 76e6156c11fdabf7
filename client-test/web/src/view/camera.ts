import { type Box, type Point, type RequestFields, worldBounds } from "busbar";

import { clamp, nearestIn } from "../world/geometry";

export const defaultZoom = 32;
export const zoomStep = 1.25;
const minZoom = 2;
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
  /** `zoom` is rounded from it, so that the small steps of a touchpad add up. */
  private exactZoom = defaultZoom;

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

  /** The north-west corner of a block, in whole pixels so that neighbours meet without a seam. */
  toScreen({ x, z }: Point): Pixel {
    return {
      x: Math.round(x * this.zoom) + Math.round(this.width / 2 - this.x * this.zoom),
      y: Math.round(z * this.zoom) + Math.round(this.height / 2 - this.z * this.zoom),
    };
  }

  rectangleOf({ low, high }: Box): Rectangle {
    const { x, y } = this.toScreen(low);
    const end = this.toScreen({ x: high.x + 1, y: high.y, z: high.z + 1 });
    return { x, y, width: end.x - x, height: end.y - y };
  }

  visible(): Box {
    return {
      low: this.blockAt({ x: 0, y: 0 }),
      high: this.blockAt({ x: this.width, y: this.height }),
    };
  }

  /** The chunks to ask for: those on screen, and some around them for the minimap. */
  view(maxRadius: number): RequestFields<"view"> {
    const reach = Math.max(this.width, this.height) / 2 / this.zoom;
    return {
      centre: { x: this.middle().x >> 4, z: this.middle().z >> 4 },
      radius: Math.min(Math.ceil(reach / 16) + 2, maxRadius),
    };
  }

  /** Puts a point of the world in the middle of the screen. */
  moveTo(at: Point): void {
    Object.assign(this, nearestIn(worldBounds, at));
  }

  lookAt({ x, y, z }: Point): void {
    this.moveTo({ x: x + 0.5, y, z: z + 0.5 });
  }

  pan({ x, y }: Pixel): void {
    this.moveTo({ x: this.x + x / this.zoom, y: this.y, z: this.z + y / this.zoom });
  }

  climb(blocks: number): void {
    this.moveTo({ x: this.x, y: this.y + blocks, z: this.z });
  }

  zoomTo(zoom: number): void {
    this.zoomBy(zoom / this.exactZoom);
  }

  /** What is under the pixel stays there. */
  zoomBy(factor: number, pixel: Pixel = { x: this.width / 2, y: this.height / 2 }): void {
    const before = this.toWorld(pixel);
    this.exactZoom = clamp(this.exactZoom * factor, minZoom, maxZoom);
    this.zoom = Math.round(this.exactZoom);
    const after = this.toWorld(pixel);
    this.moveTo({ x: this.x + before.x - after.x, y: this.y, z: this.z + before.z - after.z });
  }
}
