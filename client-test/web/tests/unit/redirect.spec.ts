import { expect, test } from "@playwright/test";

import { Connection } from "../../src/net/connection";
import { Route } from "../../src/net/route";
import { FakeSocket, withFakes } from "./fake-socket";

interface Scene {
  connection: Connection;
  home: FakeSocket;
  /** Lets time pass until the next attempt. */
  next: () => FakeSocket;
  states: string[];
  messages: unknown[];
}

/** A player who is online at the page's own node. */
function playing(body: (scene: Scene) => void): void {
  withFakes((nextTimeout) => {
    const [states, messages]: [string[], unknown[]] = [[], []];
    const connection = new Connection(
      "ws://a.test/ws",
      { name: "alice", token: "", world: "" },
      {
        firstView: () => ({}),
        onMessage: ({ message }) => messages.push(message.case),
        onStatus: ({ state }) => states.push(state),
      },
    );
    const next = (): FakeSocket => {
      for (;;) {
        const socket = FakeSocket.all.shift();
        if (socket) return socket;
        nextTimeout();
      }
    };
    const home = next();
    home.admit();
    home.reply(2n);
    states.length = messages.length = 0;
    try {
      body({ connection, home, next, states, messages });
    } finally {
      connection.close();
    }
  });
}

test("a move sends all that is open again, and shows nothing until the view is back", () => {
  playing(({ connection, home, next, states, messages }) => {
    void connection.ask({ case: "command", value: {} });
    home.redirect("http://b.test");
    void connection.edit({});
    const other = next();
    other.admit();
    expect(other.url).toBe("ws://b.test/ws");
    expect(other.heard).toEqual(["1 join earth", "2 view", "4 command", "5 edits"]);
    expect(messages).toEqual(["disconnect"]);
    other.reply(2n);
    expect(messages).toEqual(["disconnect", "welcome", "reply", "reply"]);
    expect(states).toEqual(["online"]);
  });
});

test("what piled up keeps within the new node's limit", () => {
  playing(({ connection, home, next }) => {
    home.redirect("http://b.test");
    for (let count = 0; count < 2; count++) void connection.edit({});
    const other = next();
    other.admit(17);
    expect(other.heard.at(-1)).toBe("4 edits");
    other.reply(2n);
    expect(other.heard.at(-1)).toBe("5 edits");
  });
});

test("a broken attempt asks at home, and repeats no command", () => {
  playing(({ connection, home, next }) => {
    home.redirect("http://b.test");
    void connection.ask({ case: "command", value: {} });
    void connection.edit({});
    const other = next();
    other.admit();
    other.onclose?.();
    const again = next();
    again.admit();
    expect(again.url).toBe(home.url);
    expect(again.heard).toEqual(["1 join earth", "2 view", "5 edits"]);
  });
});

test("a later loss tries the last node and the page's own in turn", () => {
  playing(({ home, next }) => {
    home.redirect("http://b.test");
    let socket = next();
    socket.admit();
    socket.reply(2n);
    const urls = [1, 2, 3].map(() => {
      socket.onclose?.();
      return (socket = next()).url;
    });
    expect(urls).toEqual(["ws://b.test/ws", home.url, "ws://b.test/ws"]);
  });
});

test("a loop of redirects ends", () => {
  playing(({ connection, home, next }) => {
    expect(() => {
      for (let socket = home; ; socket = next()) socket.redirect("http://b.test");
    }).toThrow("no timeout is set");
    expect(connection.status).toEqual({
      state: "refused",
      reason: "the world on node b cannot be reached",
    });
  });
});

test("a node without a page refuses the player", () => {
  playing(({ connection, home }) => {
    home.redirect("");
    expect(connection.status).toEqual({
      state: "refused",
      reason: "the world is on node b, which serves no browsers",
    });
  });
});

test("a redirect leads only to a plain address, and never away from TLS", () => {
  const route = new Route("wss://a.test/ws");
  for (const url of ["b.test", "ftp://b.test", "https://me@b.test", "https://b.test#"]) {
    expect(route.learn({ node: "b", url })).toContain("makes no sense");
  }
  expect(route.learn({ node: "b", url: "http://b.test" })).toContain("no TLS");
  expect(route.learn({ node: "b", url: "https://b.test:8443/busbar" })).toBeUndefined();
  expect(route.afterRedirect()).toEqual({ url: "wss://b.test:8443/busbar/ws", delayMs: 0 });
});
