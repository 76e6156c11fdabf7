import {
  type BlockType,
  BlockType_Kind as Kind,
  type BlockType_Port as Port,
  BlockType_Port_Use as Use,
  type Content,
} from "busbar/protocol";

import { formatQuantity, formatRate } from "./amounts";

export { Kind, type Port, Use };

export function isMachine(type: BlockType): boolean {
  return type.kind !== Kind.INERT && type.kind !== Kind.CONDUIT;
}

/** A conduit that works across a distance, by long links or by covering an area. */
export function isPole(type: BlockType | undefined): boolean {
  return type !== undefined && (type.reach > 0 || type.covers > 0);
}

/** A name of the pack or the protocol, for people: "water_pump" is "Water pump". */
export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ").replaceAll(":", ": ");
}

/** Whether a search finds a type, by its title, its name or an older name. */
export function answersTo({ name, aliases }: BlockType, search: string): boolean {
  const wanted = search.trim().toLowerCase().replaceAll(": ", ":").replaceAll(" ", "_");
  return [name, ...aliases].some((each) => each.includes(wanted));
}

export function resourceName(content: Content, port: Port): string {
  return content.resources[port.resource]?.name ?? "";
}

export function unitOf(content: Content, port: Port): string {
  return content.resources[port.resource]?.unit ?? "";
}

export function unitNamed(content: Content, resource: string): string {
  return content.resources.find(({ name }) => name === resource)?.unit ?? "";
}

function describePorts(content: Content, type: BlockType): string[] {
  return type.ports.map((port) => {
    const resource = resourceName(content, port);
    const rate = formatRate(port.rate, unitOf(content, port));
    const capacity = formatQuantity(port.capacity, unitOf(content, port));
    switch (port.use) {
      case Use.CONDUCTS:
        return `Carries ${rate} of ${resource} at each contact, and holds ${capacity}`;
      case Use.CONSUMES:
        return type.surplus
          ? `Takes up to ${rate} of ${resource} that is left over`
          : `Uses ${rate} of ${resource}`;
      case Use.PRODUCES:
        return `Makes ${rate} of ${resource}`;
      default:
        return `Stores ${capacity} of ${resource}, at ${rate}`;
    }
  });
}

/** What a type does, in phrases such as "Uses 20 FE/t of energy". */
export function describeType(content: Content, type: BlockType): string[] {
  const { reach, covers, tank, aliases } = type;
  const side = 2 * covers + 1;
  return [
    ...describePorts(content, type),
    reach > 0 && `Links up to ${reach} blocks away`,
    covers > 0 && `Covers ${side} × ${side} blocks`,
    tank > 1 && `Its tanks hold enough for ${tank} ticks`,
    aliases.length > 0 && `Also called ${aliases.join(", ")}`,
  ].filter((phrase) => phrase !== false);
}
