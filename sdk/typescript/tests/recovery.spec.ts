// What a client does when its connection ends, against a scripted server.
import { expect, test } from "@playwright/test";
import { Error_Code as Code } from "busbar/protocol";

import { Client } from "../src/client/client.js";
import type { Platform } from "../src/client/platform.js";
import { Route } from "../src/client/route.js";
import { FakeClock, FakeSocket } from "./fakes.js";

interface Scene {
  client: Client;
  clock: FakeClock;
  home: FakeSocket;
  /** Lets time pass until the next attempt. */
  next: () => FakeSocket;
  /** The same, and takes it through its join and its view. */
  restored: (maxWaitingRequests?: number) => FakeSocket;
  states: string[];
}

/** A player who is online at the first node, and whose view was request 5. */
async function playing<T>(body: (scene: Scene) => T): Promise<T> {
  const sockets: FakeSocket[] = [];
  const platform: Platform = {
    randomBytes: (count) => new Uint8Array(count),
    openSocket(url, listener) {
      const socket = new FakeSocket(url.href, listener);
      sockets.push(socket);
      return socket;
    },
  };
  const clock = new FakeClock();
  const next = (): FakeSocket => {
    for (;;) {
      const socket = sockets.shift();
      if (socket) return socket;
      clock.fireNext();
    }
  };
  const restored = (maxWaitingRequests?: number): FakeSocket => {
    const socket = next();
    socket.admit(maxWaitingRequests);
    socket.reply(2n);
    return socket;
  };
  const connecting = Client.connect({ url: "ws://a.test", name: "alice" }, platform);
  const home = next();
  home.admit();
  const client = await connecting;
  const states: string[] = [];
  client.on("status", ({ state }) => states.push(state));
  const uninstall = clock.install();
  try {
    void client.request("view", { radius: 1 });
    home.reply(5n);
    return body({ client, clock, home, next, restored, states });
  } finally {
    client.close();
    uninstall();
  }
}

/** The message of its error, for a request that the test leaves unanswered or expects to fail. */
function failureOf(request: Promise<unknown>): Promise<string> {
  return request.then(
    () => "none",
    (error: unknown) => (error as Error).message,
  );
}

test("a redirect sends all that is open again, and shows nothing until the view is back", () =>
  playing(({ client, home, next, states }) => {
    const messages: unknown[] = [];
    client.on("message", ({ message }) => messages.push(message.case));
    void failureOf(client.request("command", {}));
    home.redirect("http://b.test");
    void failureOf(client.edit({}));
    const other = next();
    other.admit();
    expect(other.url).toBe("ws://b.test/ws");
    expect(messages).toEqual([]);
    other.reply(2n);
    expect(other.heard).toEqual(["1 join earth", "2 view", "6 command", "7 edits"]);
    expect(messages).toEqual(["welcome", "reply", "reply"]);
    expect(states).toEqual(["redirecting", "online"]);
  }));

test("what piled up keeps within the new node's limit", () =>
  playing(({ client, home, restored }) => {
    home.redirect("http://b.test");
    void failureOf(client.request("why", {}));
    for (let count = 0; count < 2; count++) void failureOf(client.edit({}));
    const other = restored(17);
    expect(other.heard.at(-1)).toBe("7 edits");
    other.reply(6n);
    expect(other.heard.at(-1)).toBe("8 edits");
  }));

test("a broken attempt asks at home, and repeats no command", async () => {
  const failure = await playing(({ client, home, restored }) => {
    home.redirect("http://b.test");
    const command = failureOf(client.request("command", {}));
    void failureOf(client.edit({}));
    restored().listener.onClose();
    expect(restored().heard).toEqual(["1 join earth", "2 view", "7 edits"]);
    return command;
  });
  expect(failure).toBe("the connection was lost, and the request may or may not have run");
});

test("a later loss tries the last node and the first in turn", () =>
  playing(({ home, next, restored }) => {
    home.redirect("http://b.test");
    let socket = restored();
    const urls = [1, 2, 3].map(() => {
      socket.listener.onClose();
      return (socket = next()).url;
    });
    expect(urls).toEqual(["ws://b.test/ws", home.url, "ws://b.test/ws"]);
  }));

test("the nodes that the server has listed are tried when the first is gone", () =>
  playing(({ client, home, next }) => {
    void client.request("worlds", {});
    home.reply(6n, { case: "worlds", value: { nodes: [{ url: "http://c.test" }, { url: "" }] } });
    let socket = home;
    const urls = [1, 2, 3, 4].map(() => {
      socket.listener.onClose();
      return (socket = next()).url;
    });
    expect(new Set(urls)).toEqual(new Set([home.url, "ws://c.test/ws"]));
  }));

test("a join says that it follows the world after a redirect, and not after a loss", () =>
  playing(({ home, restored }) => {
    home.redirect("http://b.test");
    const moved = restored();
    moved.listener.onClose();
    const joins = [moved, restored()].map(({ requests }) => requests[0]?.request.value);
    expect(joins).toMatchObject([{ follows: true }, { follows: false }]);
  }));

test("a redirect to a node that is down is no move", () =>
  playing(({ client, home, next }) => {
    home.redirect("http://b.test");
    next().listener.onClose();
    const again = next();
    expect(again.url).toBe(home.url);
    again.redirect("http://b.test");
    expect(client.status).toMatchObject({
      state: "reconnecting",
      reason: { message: "the server cannot be reached" },
    });
  }));

test("a loop of redirects ends, and tells of each request whether it may have run", async () => {
  const failure = await playing(({ client, home, next }) => {
    const edit = failureOf(client.edit({}));
    expect(() => {
      for (let socket = home; ; socket = next()) socket.redirect("http://b.test");
    }).toThrow("no timeout is set");
    expect(client.status.state).toBe("closed");
    return edit;
  });
  expect(failure).toBe("the world was not reached within 30 s, and the request has not run");
});

test("a node without a page closes a WebSocket's client", () =>
  playing(({ client, home }) => {
    home.redirect("");
    expect(client.status).toMatchObject({
      state: "closed",
      reason: { message: "the world is on node b, which serves no browsers" },
    });
  }));

test("filters that name a block are restored under the view of their time", () =>
  playing(({ client, home, restored }) => {
    void client.request("subscribe", { filters: [{ source: { case: "block", value: {} } }] });
    const view = { radius: 2 };
    void client.request("view", view);
    view.radius = 3;
    for (const number of [6n, 7n]) home.reply(number);
    home.listener.onClose();
    const again = restored();
    again.reply(3n);
    expect(again.requests.map(({ request }) => request)).toMatchObject([
      { case: "join" },
      { case: "view", value: { radius: 1 } },
      { case: "subscribe" },
      { case: "view", value: { radius: 2 } },
    ]);
  }));

test("a join that is redirected goes on without the old world, and the rest waits for it", () =>
  playing(({ client, home, next }) => {
    void client.request("join", { world: "mars" });
    void failureOf(client.edit({}));
    expect(home.heard.at(-1)).toBe("6 join mars");
    home.redirect("http://b.test");
    const other = next();
    other.welcome();
    other.reply(1n, { case: "joined", value: { world: "mars" } });
    expect(other.heard).toEqual(["1 join mars", "7 edits"]);
    expect(client.mirror.world).toBe("mars");
  }));

test("a join that the new node refuses fails, and the old world comes back", async () => {
  const failure = await playing(({ client, home, next, restored }) => {
    const join = failureOf(client.request("join", { world: "mars" }));
    home.redirect("http://b.test");
    const other = next();
    other.welcome();
    other.reply(1n, { case: "error", value: { code: Code.NOT_FOUND, message: "no mars" } });
    expect(restored().heard).toEqual(["1 join earth", "2 view"]);
    return join;
  });
  expect(failure).toBe("no mars");
});

test("a kick is final, unless the program slept past the server's patience", async () => {
  for (const [sleptMs, state] of [
    [1000, "closed"],
    [130_000, "reconnecting"],
  ] as const) {
    await playing(({ client, clock, home }) => {
      clock.now += sleptMs;
      void failureOf(client.request("ping", {}));
      home.say({ case: "disconnect", value: { code: Code.KICKED } });
      expect(client.status.state).toBe(state);
    });
  }
});

test("edits tell the server which replies have arrived", () =>
  playing(({ client, home }) => {
    for (let count = 0; count < 2; count++) void failureOf(client.edit({}));
    home.reply(6n);
    void failureOf(client.edit({}));
    expect(home.requests.slice(-3).map(({ request }) => request.value)).toMatchObject(
      [5n, 5n, 6n].map((seen) => ({ seen })),
    );
  }));

test("bytes that are no message close the client", () =>
  playing(({ client, home }) => {
    home.listener.onData(Uint8Array.of(0, 0, 0, 2, 0x12, 0x7f));
    expect(client.status).toMatchObject({ state: "closed", reason: { code: Code.MALFORMED } });
    expect(home.isClosed).toBe(true);
  }));

test("a redirect leads only to a plain address, and never away from TLS", () => {
  const node = { node: "b", host: "::1", port: 9, url: "" };
  const route = new Route("wss://a.test/ws");
  for (const url of ["b.test", "ftp://b.test", "https://me@b.test", "https://b.test#"]) {
    expect(route.learn({ ...node, url })).toContain("makes no sense");
  }
  expect(route.learn({ ...node, url: "http://b.test" })).toContain("no TLS");
  expect(route.learn({ ...node, url: "https://b.test:8443/busbar" })).toBeUndefined();
  expect(route.afterRedirect()).toMatchObject({
    url: { href: "wss://b.test:8443/busbar/ws" },
    delayMs: 0,
  });

  const overTls = new Route("tls://a.test");
  expect(overTls.learn(node)).toBeUndefined();
  expect(overTls.afterRedirect().url.href).toBe("tls://[::1]:9");
});
