const firstRetryMs = 250;
const firstRetryOfMoveMs = 25;
const longestRetryMs = 4000;
const longestRetryOfMoveMs = 1600;
const maxAttemptsAway = 3;

export interface Attempt {
  readonly url: string;
  readonly delayMs: number;
}

function parsed(url: string): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

/** Where to connect next, and when: to the page's own node, or to the one last redirected to. */
export class Route {
  private lead: string;
  private current: string;
  private attempts = 0;
  private attemptsAway = 0;

  constructor(private readonly home: string) {
    this.lead = this.current = home;
  }

  /** Takes note of a redirect, or tells why it cannot be followed. */
  learn({ node, url }: { node: string; url: string }): string | undefined {
    const where = `the world is on node ${node}`;
    if (url === "") return `${where}, which serves no browsers`;
    const socket = parsed(`${url}/ws`);
    const extras = socket && socket.username + socket.password + socket.search + socket.hash;
    if (!socket || extras || !/^https?:$/.test(socket.protocol)) {
      return `${where}, whose address makes no sense`;
    }
    if (socket.protocol === "http:" && this.current.startsWith("wss:")) {
      return `${where}, which has no TLS`;
    }
    this.lead = socket.href.replace("http", "ws");
    return undefined;
  }

  /** The next attempt is a first one again. */
  reset(): void {
    this.attempts = this.attemptsAway = 0;
  }

  afterRedirect(): Attempt {
    return this.plan(this.attemptsAway >= maxAttemptsAway, true);
  }

  afterFailure(isMoving: boolean): Attempt {
    return this.plan(this.attemptsAway > 0, isMoving);
  }

  private plan(goesHome: boolean, isMoving: boolean): Attempt {
    const earlier = this.attempts++;
    this.attemptsAway = goesHome ? 0 : this.attemptsAway + 1;
    this.current = goesHome ? this.home : this.lead;
    const longestMs = isMoving
      ? Math.min(firstRetryOfMoveMs * (2 ** earlier - 1), longestRetryOfMoveMs)
      : Math.min(firstRetryMs * 2 ** earlier, longestRetryMs);
    // The jitter keeps the players of a server from coming back all at once.
    return { url: this.current, delayMs: longestMs * (0.5 + Math.random() / 2) };
  }
}
