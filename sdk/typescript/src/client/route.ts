import { Error_Code as Code, type Redirect } from "busbar/protocol";

import { BusbarError } from "./error.js";

const firstRetryMs = 250;
const firstRetryOfRedirectMs = 25;
const longestRetryMs = 4000;
const longestRetryOfRedirectMs = 1600;
const maxAttemptsAway = 3;

export interface Attempt {
  readonly url: URL;
  readonly delayMs: number;
}

type Destination = Pick<Redirect, "node" | "host" | "port" | "url">;

export function isTcp({ protocol }: URL): boolean {
  return protocol === "tcp:" || protocol === "tls:";
}

/** Nothing if it has more than a scheme that fits, a host, a port and a path. */
function plainUrl(text: string, schemes: RegExp): URL | undefined {
  try {
    const url = new URL(text);
    const extras = url.username + url.password + url.search + url.hash;
    return schemes.test(url.protocol) && url.hostname !== "" && extras === "" ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Where to connect next, and when: to the address that was given, or to the last redirect's. */
export class Route {
  readonly home: URL;
  private lead: URL;
  private current: URL;
  private attempts = 0;
  private attemptsAway = 0;
  private otherNodes: URL[] = [];
  private entrances = 0;

  constructor(address: string) {
    const home = plainUrl(address, /^(tcp|tls|wss?):$/);
    if (!home) {
      const example = "tcp://127.0.0.1:7420 or ws://127.0.0.1:7421/ws";
      throw new BusbarError(Code.INVALID, `the server's url must be like ${example}`);
    }
    if (!isTcp(home) && home.pathname === "/") home.pathname = "/ws";
    this.home = this.lead = this.current = home;
  }

  /** Takes note of a redirect, or tells why it cannot be followed. */
  learn(destination: Destination): string | undefined {
    const lead = this.urlOf(destination);
    if (typeof lead === "string") return `the world is on node ${destination.node}, ${lead}`;
    this.lead = lead;
    return undefined;
  }

  /** They take turns with the first address, whose node may be gone for good. */
  learnNodes(nodes: readonly Destination[]): void {
    this.otherNodes = nodes
      .map((node) => this.urlOf(node))
      .filter((url): url is URL => url instanceof URL && url.href !== this.home.href);
  }

  /** The next attempt is a first one again. */
  reset(): void {
    this.attempts = this.attemptsAway = this.entrances = 0;
  }

  afterRedirect(): Attempt {
    return this.plan(this.attemptsAway >= maxAttemptsAway, true);
  }

  afterFailure(isRedirecting: boolean): Attempt {
    return this.plan(this.attemptsAway > 0, isRedirecting);
  }

  /** Or else a clause that tells why the node cannot be used. */
  private urlOf({ host, port, url }: Destination): URL | string {
    const { protocol } = this.current;
    if (!isTcp(this.current) && url === "") return "which serves no browsers";
    const found = isTcp(this.current)
      ? plainUrl(`${protocol}//${host.includes(":") ? `[${host}]` : host}:${port}`, /^t/)
      : plainUrl(`${url}/ws`, /^https?:$/);
    if (!found) return "whose address makes no sense";
    if (found.protocol === "http:" && protocol === "wss:") return "which has no TLS";
    return new URL(found.href.replace(/^http/, "ws"));
  }

  private nextEntrance(): URL {
    return this.otherNodes[(this.entrances++ % (this.otherNodes.length + 1)) - 1] ?? this.home;
  }

  private plan(goesHome: boolean, isRedirecting: boolean): Attempt {
    const earlier = this.attempts++;
    this.attemptsAway = goesHome ? 0 : this.attemptsAway + 1;
    this.current = goesHome ? this.nextEntrance() : this.lead;
    const longestMs = isRedirecting
      ? Math.min(firstRetryOfRedirectMs * (2 ** earlier - 1), longestRetryOfRedirectMs)
      : Math.min(firstRetryMs * 2 ** earlier, longestRetryMs);
    // The jitter keeps the players of a server from coming back all at once.
    return { url: this.current, delayMs: longestMs * (0.5 + Math.random() / 2) };
  }
}
