// Draws the map: the part of the world that is on the screen, and nothing else.
import type { Box, Cell, Point } from "busbar";
import { Why_Cause as Cause } from "busbar/protocol";

import type { Game } from "../game";
import { bodyOf, cellsAtHeight } from "../world/cells";
import { Kind } from "../world/content";
import { add, beside, faceNames, formatPoint } from "../world/geometry";
import { connects, fillOf, isStarved } from "../world/readings";
import type { Camera, Rectangle } from "./camera";
import { drawCoverage } from "./coverage";
import { looksOf } from "./glyphs";
import { markFullContact, markStarved } from "./marks";
import { tintOf } from "./overlays";
import { colours, faded, fill, middleOf, outline, type Pen, tag } from "./pen";
import { coloured, type Sprite } from "./sprites";
import { stampSprite } from "./stamps";
import { Tiles } from "./tiles";
import { drawWires } from "./wires";

// With fewer pixels a block than these, lines, details and figures would only be noise.
const lineZoom = 4;
const detailZoom = 14;
const figureZoom = 28;

interface Item {
  readonly cell: Cell;
  readonly area: Rectangle;
  readonly sprite: Sprite;
  readonly figure: string | undefined;
}

function drawGrid(pen: Pen, camera: Camera, step: number, colour: string): void {
  const { low, high } = camera.visible();
  pen.fillStyle = colour;
  for (let x = Math.ceil(low.x / step) * step; x <= high.x; x += step) {
    pen.fillRect(camera.toScreen({ ...low, x }).x, 0, 1, camera.height);
  }
  for (let z = Math.ceil(low.z / step) * step; z <= high.z; z += step) {
    pen.fillRect(0, camera.toScreen({ ...low, z }).y, camera.width, 1);
  }
}

function drawGround(pen: Pen, { camera, mirror }: Game): void {
  const { low, high } = camera.visible();
  fill(pen, colours.ground, { x: 0, y: 0, width: camera.width, height: camera.height });
  drawGrid(pen, camera, 1, colours.grid);
  for (let x = low.x >> 4; x <= high.x >> 4; x++) {
    for (let z = low.z >> 4; z <= high.z >> 4; z++) {
      if (mirror.revisionOf({ x, z }) !== undefined) continue;
      const corner = { x: x * 16, y: 0, z: z * 16 };
      const chunk = { low: corner, high: add(corner, { x: 15, y: 0, z: 15 }) };
      fill(pen, colours.unloaded, camera.rectangleOf(chunk));
    }
  }
  drawGrid(pen, camera, 16, colours.chunkGrid);
}

/** What shows of one height, with each large machine once, and conduits first. */
function itemsAt({ camera, mirror, overlay }: Game, y: number): Item[] {
  const tick = mirror.estimatedTick;
  const bodies = new Set<string>();
  const isFirstOf = ({ low }: Box): boolean => bodies.size < bodies.add(formatPoint(low)).size;
  const shows = ({ x, z }: Point): boolean =>
    y === camera.y || !mirror.blockAt({ x, y: camera.y, z });
  const items = cellsAtHeight(mirror, camera.visible(), y)
    .filter(({ at }) => shows(at))
    .filter((cell) => !cell.machine?.body || isFirstOf(bodyOf(cell)))
    .map((cell) => {
      const { type, block } = cell;
      const looks = looksOf(mirror.content, type);
      const { colour, activity, figure } = tintOf(overlay, cell, looks.colour, tick);
      const arms = cell.network ? faceNames.filter((face) => connects(mirror, cell, face)) : [];
      const level = looks.isTank || type.kind === Kind.STORAGE ? fillOf(cell, tick) : 0;
      // A ghost that is dark as well could not be seen.
      const light = y === camera.y ? activity : coloured;
      const sprite = { type, looks, block, colour, activity: light, arms, fill: level };
      return { cell, sprite, figure, area: camera.rectangleOf(bodyOf(cell)) };
    });
  return items.sort((a, b) => Number(!a.cell.network) - Number(!b.cell.network));
}

/** Each machine has its own figure, and each network one, on a conduit where there is room. */
function drawFigures(pen: Pen, items: Item[], zoom: number): void {
  const networks = new Map<bigint, Item[]>();
  for (const item of items) {
    const { cell, area, figure } = item;
    if (figure === undefined) continue;
    if (cell.network) {
      const conduits = networks.get(cell.network.id) ?? [];
      conduits.push(item);
      networks.set(cell.network.id, conduits);
    } else if (zoom >= figureZoom) {
      tag(pen, figure, { x: middleOf(area).x, y: area.y + area.height });
    }
  }
  const taken = new Set<string>();
  for (const conduits of networks.values()) {
    const fromMiddle = [...conduits.slice(conduits.length >> 1), ...conduits];
    const free = fromMiddle.find(({ cell }) => !taken.has(formatPoint(cell.at)));
    if (!free?.figure) continue;
    tag(pen, free.figure, middleOf(free.area));
    for (const side of ["west", "east"] as const)
      taken.add(formatPoint(beside(free.cell.at, side)));
  }
}

function drawSelection(pen: Pen, game: Game, items: Item[]): void {
  const { camera, mirror, selected } = game;
  if (!selected) return;
  const cell = mirror.cellAt(selected);
  faded(pen, 0.12, () => {
    for (const item of items) {
      if (cell?.network && item.cell.network === cell.network) fill(pen, colours.accent, item.area);
    }
  });
  if (cell) drawCoverage(pen, game, cell);
  const body = bodyOf(cell ?? { at: selected });
  const isHere = body.low.y <= camera.y && camera.y <= body.high.y;
  outline(pen, colours.accent, camera.rectangleOf(body), isHere ? [] : [3, 4]);
}

/** What is cut stays in the world until it is moved, so it is only dimmed. */
function drawCut(pen: Pen, { camera, hand }: Game): void {
  if (!hand.cut) return;
  const area = camera.rectangleOf(hand.cut.box);
  faded(pen, 0.6, () => fill(pen, colours.ground, area));
  outline(pen, colours.muted, area, [3, 4]);
}

/** Gives what it has drawn of the camera's height. */
function drawBlocks(pen: Pen, game: Game): Item[] {
  const { camera } = game;
  const drawHeight = (y: number): Item[] => {
    const items = itemsAt(game, y);
    for (const { sprite, area } of items) stampSprite(pen, sprite, area, camera.zoom);
    return items;
  };
  drawGround(pen, game);
  faded(pen, 0.36, () => drawHeight(camera.y - 1));
  faded(pen, 0.24, () => drawHeight(camera.y + 1));
  return drawHeight(camera.y);
}

/** On small blocks a sign would hide an overlay's colour. */
function drawWarnings(pen: Pen, game: Game, items: Item[]): void {
  const { camera, mirror, overlay, bottlenecks } = game;
  const tick = mirror.estimatedTick;
  const hasRoom = overlay === "blocks" || camera.zoom >= figureZoom;
  for (const { cell, area } of hasRoom ? items : []) {
    if (isStarved(cell, tick)) markStarved(pen, area, camera.zoom);
  }
  for (const { cause, position: at } of bottlenecks) {
    if (cause !== Cause.CONTACT_FULL || !at) continue;
    const area = camera.rectangleOf({ low: at, high: at });
    faded(pen, at.y === camera.y ? 1 : 0.4, () => markFullContact(pen, area, camera.zoom));
  }
}

export class Scene {
  private readonly tiles: Tiles;

  constructor(private readonly game: Game) {
    this.tiles = new Tiles(game.mirror);
  }

  /** Tells whether it is whole. If not, it has asked for another frame. */
  draw(pen: Pen): boolean {
    const { game } = this;
    const { camera, notice } = game;
    const isNear = camera.zoom >= detailZoom;
    const items = isNear ? drawBlocks(pen, game) : [];
    const isWhole = isNear || this.drawFromAfar(pen);
    drawWires(pen, game);
    drawCut(pen, game);
    drawSelection(pen, game, items);
    drawFigures(pen, items, camera.zoom);
    drawWarnings(pen, game, items);
    if (notice?.place && !notice.isError)
      outline(pen, colours.good, camera.rectangleOf(notice.place), [6, 4]);
    if (!isWhole) game.changed();
    return isWhole;
  }

  private drawFromAfar(pen: Pen): boolean {
    const { camera, overlay } = this.game;
    const grain = camera.zoom < lineZoom ? 1 : lineZoom;
    fill(pen, colours.unloaded, { x: 0, y: 0, width: camera.width, height: camera.height });
    return this.tiles.draw(pen, camera, { overlay, y: camera.y, grain });
  }
}
