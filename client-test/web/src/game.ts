import {
  BusbarError,
  type Client,
  type EditFields,
  type Mirror,
  type Point,
  type RequestFields,
  type RequestKind,
  type ResultOf,
} from "busbar";
import { Area_Shape as Shape, type EditResult, Error_Code as Code, Role } from "busbar/protocol";

import { Bottlenecks } from "./net/bottlenecks";
import { Feed } from "./net/feed";
import { type Gesture, type Hand, type Plan, planOf } from "./tools/plan";
import { Previewer } from "./tools/previewer";
import { messageOf, sentence } from "./ui/text";
import { Camera } from "./view/camera";
import { add, median } from "./world/geometry";
import { isStarved } from "./world/readings";

export const overlays = ["blocks", "network", "load", "efficiency"] as const;
export type Overlay = (typeof overlays)[number];

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
}

export interface Login {
  readonly name: string;
  readonly token: string;
  readonly world: string;
}

/** What a reload of the page keeps. */
export interface Session {
  readonly login: Login;
  readonly camera?: Partial<Camera>;
}

const noticeMs = 4000;
const nearBlocks = 32;
/** In pixels. It keeps what is built clear of the minimap and the panels. */
const arrivalOffset = { x: 96, y: -80 };

/** All that the page shows. Whoever changes it calls `changed`, and the page is drawn again. */
export class Game {
  readonly mirror: Mirror;
  readonly camera = new Camera();
  readonly feed = new Feed();
  readonly bottlenecks = new Bottlenecks((position) => this.query("why", { position }));
  readonly previewer: Previewer;
  readonly hand: Hand = {
    tool: "inspect",
    shape: Shape.ROUTE,
    quarterTurns: 0,
    mirrored: false,
    replace: false,
  };
  overlay: Overlay = "blocks";
  /** Absent while the pointer is off the map. */
  gesture: Gesture | undefined;
  selected: Point | undefined;
  notice: Notice | undefined;
  /** Whether the first chunks are there, and the camera has settled. */
  hasArrived = false;
  /** Each join may bring another content pack. */
  joins = 1;
  onChange: (() => void) | undefined;
  private askedView = "";

  constructor(
    readonly client: Client,
    readonly session: Session,
  ) {
    this.mirror = client.mirror;
    this.previewer = new Previewer(client, () => this.changed());
    Object.assign(this.camera, session.camera);
    client.on("message", (message) => {
      this.feed.apply(message);
      this.changed();
    });
    client.on("status", ({ state }) => {
      if (state === "online") this.joins++;
      this.changed();
    });
  }

  get role(): Role {
    return this.client.welcome.role;
  }

  get isOnline(): boolean {
    return this.client.status.state === "online";
  }

  get plan(): Plan | undefined {
    return this.gesture && planOf(this.hand, this.gesture, this.mirror);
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
      this.complain(messageOf(error));
      return undefined;
    }
  }

  /** They run in one tick. It rejects with the first error, or else gives the last result. */
  async apply(...edits: EditFields[]): Promise<EditResult | undefined> {
    // A builder reaches only what is in view, and an edit may wait long for the server.
    void this.followCamera();
    const { results } = await this.client.request("edits", { edits });
    const error = results.find((result) => result.error)?.error;
    if (error) throw new BusbarError(error.code, error.message, { position: error.position });
    return results.at(-1);
  }

  edit(...edits: EditFields[]): Promise<EditResult | undefined> {
    return this.attempt(this.apply(...edits));
  }

  hold(change: Partial<Hand>): void {
    if (this.role === Role.SPECTATOR && change.tool !== "inspect") {
      this.complain("spectators cannot build");
      return;
    }
    if (change.tool) this.hand.cut = undefined;
    Object.assign(this.hand, change);
    this.changed();
  }

  goTo(at: Point): void {
    this.camera.lookAt(at);
    this.changed();
  }

  tell(text: string): void {
    this.show({ text, isError: false });
  }

  complain(text: string): void {
    this.show({ text: sentence(text), isError: true });
  }

  /** Waits for the chunks around the camera, and turns it on what is built there. */
  async arrive(): Promise<void> {
    const { camera, mirror } = this;
    void this.attempt(this.client.request("subscribe", { filters: [{}] }));
    await this.followCamera();
    const low = add(camera.middle(), { x: -nearBlocks, y: 0, z: -nearBlocks });
    const high = add(camera.middle(), { x: nearBlocks, y: 0, z: nearBlocks });
    const built = mirror.cellsIn({ low, high }).map(({ at }) => at);
    if (!this.session.camera && built.length > 0) {
      camera.lookAt(median(built));
      camera.pan(arrivalOffset);
    }
    this.hasArrived = true;
    this.changed();
  }

  /** Has the view follow the camera, and looks for full contacts on the screen. */
  keepUp(): void {
    void this.followCamera();
    const { camera, mirror } = this;
    const tick = mirror.estimatedTick;
    const starved = mirror.cellsIn(camera.visible()).filter((c) => isStarved(c, tick));
    void this.bottlenecks.survey(starved.map(({ at }) => at));
    this.changed();
  }

  private async followCamera(): Promise<void> {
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

  private show(notice: Notice): void {
    this.notice = notice;
    this.changed();
    setTimeout(() => {
      if (this.notice === notice) this.notice = undefined;
    }, noticeMs);
  }
}
