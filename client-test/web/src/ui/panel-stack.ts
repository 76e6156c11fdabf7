import type { Point } from "busbar";

import { button, div, element, iconButton, type Widget } from "./dom";

export interface Panel {
  readonly root: HTMLElement;
  readonly title: string;
  refresh?(): void;
  /** Asks the server for what it shows. It is called when it comes on top, and regularly there. */
  poll?(): Promise<void>;
  /** While it is on top, it takes the clicks on blocks that would open the inspector. */
  onPick?(at: Point): void;
  onClose?(): void;
}

interface Layer {
  readonly panel: Panel;
  readonly card: HTMLElement;
}

/** The open panels. Only the top one shows its body and gets input; the others show their titles. */
export class PanelStack implements Widget {
  readonly root = div("panels");
  private layers: Layer[] = [];

  constructor(private readonly onChange: () => void) {}

  get top(): Panel | undefined {
    return this.layers.at(-1)?.panel;
  }

  open(panel: Panel): void {
    const layer = this.layers.find((each) => each.panel === panel) ?? this.layerFor(panel);
    this.arrange([...this.layers.filter((each) => each !== layer), layer]);
    panel.root.querySelector<HTMLElement>(".first-field")?.focus();
  }

  close(panel: Panel): void {
    panel.onClose?.();
    this.arrange(this.layers.filter((each) => each.panel !== panel));
  }

  toggle(panel: Panel): void {
    if (panel === this.top) this.close(panel);
    else this.open(panel);
  }

  refresh(): void {
    this.top?.refresh?.();
  }

  async poll(): Promise<void> {
    await this.top?.poll?.();
    this.onChange();
  }

  private layerFor(panel: Panel): Layer {
    const title = element(
      "h2",
      {},
      button(() => this.open(panel), panel.title),
    );
    const close = iconButton("close", `Close ${panel.title}`, () => this.close(panel));
    const header = element("header", {}, title, close);
    return { panel, card: element("section.card", { ariaLabel: panel.title }, header, panel.root) };
  }

  private arrange(layers: Layer[]): void {
    this.layers = layers;
    for (const { panel } of layers) panel.root.hidden = panel !== this.top;
    this.root.replaceChildren(...layers.map(({ card }) => card));
    this.onChange();
    void this.poll();
  }
}
