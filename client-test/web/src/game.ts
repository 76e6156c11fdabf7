import {
  Area_Shape as Shape,
  type EditResult,
  Error_Code as Code,
  Role,
} from "busbar/v1/protocol_pb";

import { Bottlenecks } from "./net/bottlenecks";
import {
  Connection,
  type Edit,
  type Login,
  type Request,
  type Result,
  type Status,
  type View,
} from "./net/connection";
import { Feed } from "./net/feed";
import { type Gesture, type Hand, type Plan, planOf } from "./tools/plan";
import { Previewer } from "./tools/previewer";
import { sentence } from "./ui/text";
import { Camera } from "./view/camera";
import { add, median, type Point } from "./world/geometry";
import { Mirror } from "./world/mirror";
import { isStarved } from "./world/readings";

export const overlays = ["blocks", "network", "load", "efficiency"] as const;
export type Overlay = (typeof overlays)[number];

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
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
  readonly mirror = new Mirror();
  readonly camera = new Camera();
  readonly feed = new Feed();
  readonly connection: Connection;
  readonly bottlenecks = new Bottlenecks((request) => this.ask(request));
  readonly previewer = new Previewer(
    (request) => this.ask(request),
    () => this.changed(),
  );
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
  onChange: (() => void) | undefined;
  private askedView = "";

  constructor(url: string, { login, camera }: Session, onStatus: (status: Status) => void) {
    Object.assign(this.camera, camera);
    this.connection = new Connection(url, login, {
      firstView: (maxRadius) => this.noteView(this.camera.view(maxRadius)),
      onMessage: (message) => {
        this.mirror.apply(message);
        this.feed.apply(message);
        this.changed();
      },
      onStatus: (status) => {
        if (status.state === "online") {
          void this.ask({ case: "subscribe", value: { filters: [{}] } });
          if (!this.hasArrived) void this.arrive(!camera);
        }
        onStatus(status);
        this.changed();
      },
    });
  }

  get role(): Role {
    return this.connection.welcome?.role ?? Role.SPECTATOR;
  }

  get plan(): Plan | undefined {
    return this.gesture && planOf(this.hand, this.gesture, this.mirror);
  }

  changed(): void {
    this.onChange?.();
  }

  ask(request: Request): Promise<Result> {
    return this.connection.ask(request);
  }

  /** Tells the player if it fails, and then gives nothing. */
  async edit(...edits: Edit[]): Promise<Partial<EditResult> | undefined> {
    const result = await this.connection.edit(...edits);
    if (result.error) this.complain(result.error.message);
    return result.error ? undefined : result;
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
  private async arrive(mayMove: boolean): Promise<void> {
    const { camera, mirror } = this;
    this.askedView = "";
    await this.followCamera();
    const low = add(camera.middle(), { x: -nearBlocks, y: 0, z: -nearBlocks });
    const high = add(camera.middle(), { x: nearBlocks, y: 0, z: nearBlocks });
    const built = mirror.cellsIn({ low, high }, camera.y).map(({ at }) => at);
    if (mayMove && built.length > 0) {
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
    const { tick } = mirror;
    const starved = mirror.cellsIn(camera.visible(), camera.y).filter((c) => isStarved(c, tick));
    void this.bottlenecks.survey(starved.map(({ at }) => at));
    this.changed();
  }

  private async followCamera(): Promise<void> {
    const view = this.camera.view(this.connection.welcome?.maxViewRadius ?? 0);
    if (JSON.stringify(view) === this.askedView) return;
    const result = await this.ask({ case: "view", value: this.noteView(view) });
    if (result.case !== "error") return;
    if (result.value.code === Code.BUSY) this.askedView = "";
    else this.complain(result.value.message);
  }

  private noteView(view: View): View {
    this.askedView = JSON.stringify(view);
    return view;
  }

  private show(notice: Notice): void {
    this.notice = notice;
    this.changed();
    setTimeout(() => {
      if (this.notice === notice) this.notice = undefined;
    }, noticeMs);
  }
}
