// The world and the place in the page's URL: "#world=mars&at=10,0,-5&zoom=32". It is made to be
// shared, so it never holds a name or a token.
import type { Point } from "busbar";

import { parsePoint } from "../world/geometry";

export interface Address {
  /** Empty for the server's default. */
  readonly world: string;
  readonly at?: Point;
  readonly zoom?: number;
}

/** It leaves out what makes no sense. */
export function parseAddress(hash: string): Address {
  const fields = new URLSearchParams(hash.slice(1));
  const zoom = Number(fields.get("zoom"));
  return {
    world: fields.get("world") ?? "",
    at: parsePoint(fields.get("at") ?? ""),
    zoom: zoom > 0 && Number.isFinite(zoom) ? zoom : undefined,
  };
}

export function formatAddress({ world, at, zoom }: Address): string {
  const place = at ? `&at=${at.x},${at.y},${at.z}` : "";
  return `#world=${encodeURIComponent(world)}${place}${zoom ? `&zoom=${zoom}` : ""}`;
}

export function leadsTo({ world }: Address, present: string): boolean {
  return world === "" || world.toLowerCase() === present.toLowerCase();
}

export function presentAddress(): Address {
  return parseAddress(location.hash);
}

export function replaceAddress(address: Address): void {
  const hash = formatAddress(address);
  if (hash !== location.hash) history.replaceState(null, "", hash);
}

/** Back leads to the address before it. */
export function pushAddress(address: Address): void {
  const hash = formatAddress(address);
  if (hash !== location.hash) history.pushState(null, "", hash);
}
