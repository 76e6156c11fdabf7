import type { Game } from "../game";
import type { Panel } from "../ui/panel-stack";
import { blueprintsPanel } from "./blueprints";
import { bottlenecksPanel } from "./bottlenecks";
import { consolePanel } from "./console";
import { eventsPanel } from "./events";
import { helpPanel } from "./help";
import { inspectorPanel } from "./inspector";
import { triggersPanel } from "./triggers";

export type Panels = Record<
  "inspector" | "bottlenecks" | "events" | "triggers" | "blueprints" | "console" | "help",
  Panel
>;

export function makePanels(game: Game): Panels {
  return {
    inspector: inspectorPanel(game),
    bottlenecks: bottlenecksPanel(game),
    events: eventsPanel(game),
    triggers: triggersPanel(game),
    blueprints: blueprintsPanel(game),
    console: consolePanel(game),
    help: helpPanel(),
  };
}
