// The ways to the server: the node that served the page, and then the others of its cluster.
import { BusbarError, type Client, connect, listWorlds } from "busbar";
import { Error_Code as Code, type Redirect, type Worlds } from "busbar/protocol";

import { tabMemory } from "../browser/memory";

export interface Login {
  readonly name: string;
  readonly token: string;
}

const otherNodes = tabMemory<string[]>("busbar.nodes");

function socketUrl(page: string): string {
  return new URL("ws", page).href.replace(/^http/, "ws");
}

/** If all fail, it tells of the first. */
async function onAnyNode<T>(attempt: (url: string) => Promise<T>): Promise<T> {
  const failures: unknown[] = [];
  for (const url of new Set([location.href, ...(otherNodes.get() ?? [])].map(socketUrl))) {
    try {
      return await attempt(url);
    } catch (error) {
      if (!(error instanceof BusbarError) || error.code !== Code.UNAVAILABLE) throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}

export function join(login: Login, world: string): Promise<Client> {
  return onAnyNode((url) => connect({ ...login, world, url, reconnectTimeoutMs: Infinity }));
}

export function worldsFor(login: Login): Promise<Worlds> {
  return onAnyNode((url) => listWorlds({ ...login, url }));
}

/** Lets a reload go on with these nodes, should the page's own have stopped by then. */
export function rememberNodes(nodes: readonly Redirect[]): void {
  if (nodes.length === 0) return;
  const keepsTls = (url: string): boolean =>
    [location.protocol, "https:"].some((scheme) => url.startsWith(scheme));
  otherNodes.set(nodes.map(({ url }) => `${url}/`).filter(keepsTls));
  void keepCopyOfPage();
}

async function keepCopyOfPage(): Promise<void> {
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    // A page has no service worker without TLS or site data. Only the reload is then lost.
  }
}
