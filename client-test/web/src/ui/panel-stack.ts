import type { Point } from "busbar";

import { button, div, element, iconButton, type Widget } from "./dom";

export interface Panel {
  readonly root: HTMLElement;
  readonly title: string;
  /** Whether the focus stays where it is when the panel opens. */
  readonly leavesFocus?: boolean;
  /** It is closed, and cannot be opened, while this is false. */
  isAllowed?(): boolean;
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

  constructor(
    private readonly onChange: () => void,
    /** Takes the focus from a panel that closes. */
    private readonly focusElsewhere: () => void,
  ) {}

  get top(): Panel | undefined {
    return this.layers.at(-1)?.panel;
  }

  open(panel: Panel): void {
    if (panel.isAllowed?.() === false) return;
    const layer = this.layers.find((each) => each.panel === panel) ?? this.layerFor(panel);
    if (panel !== this.top) this.root.append(layer.card);
    this.arrange([...this.layers.filter((each) => each !== layer), layer]);
    if (!panel.leavesFocus)
      (panel.root.querySelector<HTMLElement>(".first-field") ?? panel.root).focus();
  }

  close(panel: Panel): void {
    const layer = this.layers.find((each) => each.panel === panel);
    if (!layer) return;
    if (layer.card.contains(document.activeElement)) this.focusElsewhere();
    layer.card.remove();
    panel.onClose?.();
    this.arrange(this.layers.filter((each) => each !== layer));
  }

  toggle(panel: Panel): void {
    if (panel === this.top) this.close(panel);
    else this.open(panel);
  }

  refresh(): void {
    for (const { panel } of this.layers) {
      if (panel.isAllowed?.() === false) this.close(panel);
    }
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
    // The keys can then scroll it.
    panel.root.tabIndex = 0;
    return { panel, card: element("section.card", { ariaLabel: panel.title }, header, panel.root) };
  }

  /** A log that comes into sight shows its newest line. */
  private arrange(layers: Layer[]): void {
    const before = this.top;
    this.layers = layers;
    for (const { panel } of layers) panel.root.hidden = panel !== this.top;
    const log = this.top !== before && this.top?.root.querySelector(".log");
    if (log) log.scrollTop = log.scrollHeight;
    this.onChange();
    void this.poll();
  }
}
