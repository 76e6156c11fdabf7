import type { Game } from "../game";
import { button, element } from "../ui/dom";
import type { Point } from "../world/geometry";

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
    const result = await this.game.ask({ case: "block", value: { position } });
    const properties = result.case === "block" ? result.value.properties : [];
    this.root.replaceChildren(
      ...properties
        .filter(({ name }) => name !== incomparable)
        .map(({ name, value }) =>
          Object.assign(
            button(() => this.onPick(name), name),
            { title: `Now ${value}` },
          ),
        ),
    );
  }

  clear(): void {
    this.root.replaceChildren();
  }
}
