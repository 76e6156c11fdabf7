// The structs and enums of busbar.h. Each list of names is in the order of its numbers there.
import type { Box, Point } from "../client/geometry.js";

export const uses = ["conducts", "consumes", "produces", "stores"] as const;
export const directions = ["north", "south", "down", "up", "west", "east"] as const;
export const faces = ["both", "in", "out", "off"] as const;
export const figures = [
  "pace",
  "budget",
  "capacity",
  "charge_rate",
  "discharge_rate",
  "stored",
] as const;
export const causes = [
  "running",
  "off",
  "no_contact",
  "shortage",
  "outranked",
  "contact_full",
  "lacks_input",
  "needs_own_output",
  "output_blocked",
  "budget_spent",
  "feeds_itself",
  "takes_turns",
  "no_surplus",
] as const;
export const eventKinds = [
  "block_placed",
  "block_broken",
  "area_changed",
  "link_added",
  "link_removed",
  "networks_merged",
  "network_split",
  "shortage_begun",
  "shortage_ended",
  "storage_full",
  "storage_empty",
  "budget_spent",
  "chunk_loaded",
  "chunk_unloaded",
  "trigger_fired",
  "trigger_failed",
] as const;

export type Direction = (typeof directions)[number];
export type Face = (typeof faces)[number];
export type Figure = (typeof figures)[number];
export type Cause = (typeof causes)[number];
export type EventKind = (typeof eventKinds)[number];

/** A whole count of thousandths, so 2500 is 2.5. */
export type Amount = number | bigint;

/** What a type does with one resource. */
export interface Port {
  readonly use: (typeof uses)[number];
  readonly resource: number;
  readonly rate: Amount;
  /** A conduit's buffer, or a storage's. */
  readonly capacity?: Amount;
  /** Of a storage. By default it is the same as `rate`. */
  readonly dischargeRate?: Amount;
}

/** A content pack's keys of the same names. */
export interface TypeOptions {
  readonly priority?: number;
  readonly size?: Point;
  readonly reach?: number;
  readonly covers?: number;
  readonly tank?: number;
  readonly surplus?: boolean;
}

/** The type 0 is air. By default a block is enabled and faces north, and its faces are "both". */
export interface Block extends Readonly<Partial<Record<Direction, Face>>> {
  readonly type: number;
  readonly facing?: Direction;
  readonly disabled?: boolean;
}

export interface Placement extends Block {
  /** Of the lowest corner, for a large machine. */
  readonly position: Point;
}

export interface Skipped {
  readonly count: number;
  /** Up to 16 of them. */
  readonly first: Point[];
}

/** Its arrays last until the world's flows are read again. */
export interface Flows {
  readonly count: number;
  /** The x, y and z of each machine's lowest corner. */
  readonly positions: Int32Array;
  readonly resources: Int32Array;
  /** What each gave in the last tick, less what it took. These are always exact. */
  readonly amounts: Float64Array;
}

export interface TransferOptions {
  /** It is needed if the block has several. */
  readonly resource?: number;
  /** Gives the same answer, and changes nothing. */
  readonly simulate?: boolean;
}

/** Amounts are of one resource. Those that the machine lacks are undefined. */
export interface Machine {
  readonly type: number;
  readonly resource: number;
  readonly priority: number;
  readonly box: Box;
  readonly flow: bigint;
  /** The part of its pace at which it ran in the last tick, from 0 to 1000. */
  readonly efficiency: number;
  readonly pace: bigint | undefined;
  readonly budget: bigint | undefined;
  readonly total: bigint | undefined;
  readonly stored: bigint | undefined;
  readonly capacity: bigint | undefined;
  readonly chargeRate: bigint | undefined;
  readonly dischargeRate: bigint | undefined;
}

export interface Network {
  readonly type: number;
  readonly resource: number;
  /** The conduit that names it. An edit or a restore may choose another. */
  readonly root: Point;
  readonly size: number;
  readonly stored: bigint;
  readonly capacity: bigint;
  readonly supply: bigint;
  readonly demand: bigint;
  readonly flow: bigint;
  /** The part of the demand that was met, from 0 to 1000. */
  readonly satisfaction: number;
}

export interface Explanation {
  readonly cause: Cause;
  readonly resource: number | undefined;
  /** The contact or the other machine at fault, or else the machine itself. */
  readonly place: Point;
  readonly amount: bigint | undefined;
  readonly text: string;
}

export interface WorldEvent {
  readonly tick: bigint;
  readonly kind: EventKind;
  readonly type: number | undefined;
  readonly resource: number | undefined;
  /** Whether the block was placed or broken by a move. */
  readonly moved: boolean;
  readonly position: Point;
  /** A link's far end, the other network's root, or an area's highest corner. */
  readonly other: Point;
}
