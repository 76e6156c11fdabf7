import {
  type Box,
  BusbarError,
  type Client,
  type EditFields,
  type Mirror,
  type Point,
  type RequestFields,
  type RequestKind,
  type ResultOf,
} from "busbar";
import {
  Area_Shape as Shape,
  type Bottlenecks_Bottleneck as Bottleneck,
  type EditResult,
  Error_Code as Code,
  Role,
  type Worlds_World as World,
} from "busbar/protocol";

import {
  type Address,
  leadsTo,
  presentAddress,
  pushAddress,
  replaceAddress,
} from "./browser/address";
import { Feed } from "./net/feed";
import { rememberNodes } from "./net/nodes";
import { type Gesture, type Hand, type Plan, planOf, withChange } from "./tools/plan";
import { Previewer } from "./tools/previewer";
import { messageOf, sentence } from "./ui/text";
import { Camera } from "./view/camera";
import { add, median } from "./world/geometry";

export const overlays = ["blocks", "network", "load", "efficiency"] as const;
export type Overlay = (typeof overlays)[number];

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
  /** Where it happened. The map marks it, or else the notice links to it. */
  readonly place?: Box;
}

const noticeMs = 8000;
const nearBlocks = 32;
export const listedBottlenecks = 30;
/** As shares of the map's size. It keeps what is built clear of the minimap and the panels. */
const arrivalOffset = { x: 0.09, y: -0.12 };

/** All that the page shows. Whoever changes it calls `changed`, and the page is drawn again. */
export class Game {
  readonly mirror: Mirror;
  readonly camera = new Camera();
  readonly feed = new Feed();
  readonly previewer: Previewer;
  hand: Hand = {
    tool: "inspect",
    shape: Shape.ROUTE,
    quarterTurns: 0,
    mirrored: false,
    replace: false,
  };
  overlay: Overlay = "blocks";
  /** Absent while the cursor is off the map. */
  gesture: Gesture | undefined;
  selected: Point | undefined;
  notice: Notice | undefined;
  /** Of the view, worst first. */
  bottlenecks: readonly Bottleneck[] = [];
  worlds: readonly World[] = [];
  /** How many of the player's edits the server has yet to answer. */
  waitingEdits = 0;
  /** Whether the first chunks are there, and the camera has settled. */
  hasArrived = false;
  /** Each join may bring another content pack. */
  joins = 1;
  onChange: (() => void) | undefined;
  private askedView = "";

  constructor(
    readonly client: Client,
    readonly player: string,
  ) {
    this.mirror = client.mirror;
    this.previewer = new Previewer(client, () => this.changed());
    client.on("message", (message) => {
      this.feed.apply(message);
      this.changed();
    });
    client.on("roleChange", ({ role }) => {
      this.tell(`Your role is now ${Role[role].toLowerCase()}`);
      this.putAwayForbiddenTool();
    });
    client.on("status", ({ state }) => {
      if (state === "online") {
        this.joins++;
        this.putAwayForbiddenTool();
        void this.listWorlds();
      }
      this.changed();
    });
  }

  get role(): Role {
    return this.client.welcome.role;
  }

  get mayBuild(): boolean {
    return this.role >= Role.BUILDER;
  }

  get isOnline(): boolean {
    return this.client.status.state === "online";
  }

  get plan(): Plan | undefined {
    return this.gesture && planOf(this.hand, this.gesture, this.mirror);
  }

  get address(): Address {
    return { world: this.mirror.world, at: this.camera.middle(), zoom: this.camera.zoom };
  }

  changed(): void {
    this.onChange?.();
  }

  /** For what the page asks by itself, and will ask again. It gives nothing if that fails. */
  async query<Kind extends RequestKind>(
    kind: Kind,
    fields: RequestFields<Kind>,
  ): Promise<ResultOf<Kind> | undefined> {
    return this.isOnline ? this.client.request(kind, fields).catch(() => undefined) : undefined;
  }

  /** For what the player asks for. It tells them if that fails, and then gives nothing. */
  async attempt<T>(action: Promise<T>): Promise<T | undefined> {
    try {
      return await action;
    } catch (error) {
      this.complain(messageOf(error), error instanceof BusbarError ? error.position : undefined);
      return undefined;
    }
  }

  /** They run in one tick. It rejects with the first error, or else gives the last result. */
  async apply(...edits: EditFields[]): Promise<EditResult | undefined> {
    // A builder reaches only what is in view, and an edit may wait long for the server.
    void this.followCamera();
    this.waitingEdits++;
    this.changed();
    const { results } = await this.client
      .request("edits", { edits })
      .finally(() => this.waitingEdits--);
    const error = results.find((result) => result.error)?.error;
    if (error) throw new BusbarError(error.code, error.message, { position: error.position });
    return results.at(-1);
  }

  edit(...edits: EditFields[]): Promise<EditResult | undefined> {
    return this.attempt(this.apply(...edits));
  }

  hold(change: Partial<Hand>): void {
    if (this.mayBuild || change.tool === "inspect") this.hand = withChange(this.hand, change);
    else this.complain("spectators cannot build");
    this.changed();
  }

  /** A jump, which Back takes back. */
  goTo(at: Point): void {
    this.keepAddress();
    this.look({ at });
    pushAddress(this.address);
  }

  look({ at, zoom }: Omit<Address, "world">): void {
    if (zoom) this.camera.zoomTo(zoom);
    if (at) this.camera.lookAt(at);
    this.changed();
  }

  /** The page follows its address, so that Back and Forward take the same path. */
  goToWorld(world: string): void {
    this.keepAddress();
    pushAddress({ world });
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** Writes the camera's place into the URL, unless that is on its way to another world. */
  keepAddress(): void {
    if (this.hasArrived && leadsTo(presentAddress(), this.mirror.world))
      replaceAddress(this.address);
  }

  tell(text: string, place?: Box): void {
    this.show({ text, isError: false, place });
  }

  complain(text: string, at?: Point): void {
    this.show({ text: sentence(text), isError: true, place: at && { low: at, high: at } });
  }

  /** Waits for the chunks at the address. If it names no place, the camera turns on what is built. */
  async arrive(address: Address): Promise<void> {
    const { camera, mirror } = this;
    this.look(address);
    void this.listWorlds();
    void this.attempt(this.client.request("subscribe", { filters: [{}] }));
    await this.followCamera();
    const low = add(camera.middle(), { x: -nearBlocks, y: 0, z: -nearBlocks });
    const high = add(camera.middle(), { x: nearBlocks, y: 0, z: nearBlocks });
    const built = mirror.cellsIn({ low, high }).map(({ at }) => at);
    if (!address.at && built.length > 0) {
      camera.lookAt(median(built));
      camera.pan({ x: arrivalOffset.x * camera.width, y: arrivalOffset.y * camera.height });
    }
    this.hasArrived = true;
    this.keepAddress();
    this.changed();
  }

  async followCamera(): Promise<void> {
    const view = this.camera.view(this.client.welcome.maxViewRadius);
    if (JSON.stringify(view) === this.askedView) return;
    this.askedView = JSON.stringify(view);
    try {
      await this.client.request("view", view);
    } catch (error) {
      if (error instanceof BusbarError && error.code === Code.BUSY) this.askedView = "";
      else this.complain(messageOf(error));
    }
  }

  async findBottlenecks(): Promise<void> {
    const found = await this.query("bottlenecks", { count: listedBottlenecks });
    this.bottlenecks = found?.bottlenecks ?? this.bottlenecks;
  }

  async listWorlds(): Promise<void> {
    const listed = await this.query("worlds", {});
    if (!listed) return;
    this.worlds = listed.worlds;
    rememberNodes(listed.nodes);
    this.changed();
  }

  private putAwayForbiddenTool(): void {
    if (!this.mayBuild) this.hold({ tool: "inspect" });
  }

  private show(notice: Notice): void {
    this.notice = notice;
    this.changed();
    setTimeout(() => {
      if (this.notice === notice) this.notice = undefined;
    }, noticeMs);
  }
}
