import {
  type BlockType,
  type BlockType_Port as Port,
  BlockType_Kind as Kind,
  BlockType_Port_Use as Use,
  type Content,
} from "busbar/v1/world_pb";

import { formatAmount } from "./amounts";

export { Kind, type Port, Use };

export function isMachine(type: BlockType): boolean {
  return type.kind !== Kind.INERT && type.kind !== Kind.CONDUIT;
}

/** A name of the pack or the protocol, for people: "water_pump" is "Water pump". */
export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function resourceName(content: Content, port: Port): string {
  return content.resources[port.resource]?.name ?? "";
}

export function unitOf(content: Content, port: Port): string {
  return content.resources[port.resource]?.unit ?? "";
}

/** What a type does, a phrase for each port: "Uses 20 FE/t of energy". */
export function describeType(content: Content, type: BlockType): string[] {
  return type.ports.map((port) => {
    const resource = resourceName(content, port);
    const rate = `${formatAmount(port.rate)} ${unitOf(content, port)}/t`;
    const capacity = `${formatAmount(port.capacity)} ${unitOf(content, port)}`;
    switch (port.use) {
      case Use.CONDUCTS:
        return `Carries ${rate} of ${resource} at each contact, and holds ${capacity}`;
      case Use.CONSUMES:
        return `Uses ${rate} of ${resource}`;
      case Use.PRODUCES:
        return `Makes ${rate} of ${resource}`;
      default:
        return `Stores ${capacity} of ${resource}, at ${rate}`;
    }
  });
}
