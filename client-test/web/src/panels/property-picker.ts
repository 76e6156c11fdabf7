import type { Point } from "busbar";

import type { Game } from "../game";
import { button, element } from "../ui/dom";
import { readable } from "../ui/text";

/** The one property that a condition cannot compare. */
const incomparable = "root";

/** A button for each property of a block. The server lists them, so they fit any pack. */
export class PropertyPicker {
  readonly root = element("div.chips", { role: "group", ariaLabel: "Properties" });

  constructor(
    private readonly game: Game,
    private readonly onPick: (name: string) => void,
  ) {}

  async offer(position: Point): Promise<void> {
    const { properties = [] } = (await this.game.query("block", { position })) ?? {};
    this.root.replaceChildren(
      ...properties
        .filter(({ name }) => name !== incomparable)
        .map(({ name, value }) =>
          Object.assign(
            button(() => this.onPick(name), name),
            { title: `Now ${readable(value)}` },
          ),
        ),
    );
  }

  clear(): void {
    this.root.replaceChildren();
  }
}
