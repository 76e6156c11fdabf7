import { create, toBinary } from "@bufbuild/protobuf";
import { expect } from "@playwright/test";
import { Error_Code as Code, ServerMessageSchema } from "busbar/protocol";

import { frame } from "../../../../sdk/typescript/src/client/framing";
import { test } from "./fixtures";

test("a player named <script> stays text, and so does what players say", async ({
  alice,
  visit,
  server,
}) => {
  const mallory = await visit();
  await mallory.tryToJoin("<script>");
  await expect(mallory.page.getByRole("alert")).toContainText("<script>");
  await expect(mallory.page.locator("body script")).toHaveCount(0);

  const markup = "<script>alert(1)</script><img src=x><b>hi</b>";
  await mallory.join("mallory");
  await mallory.press("Events");
  await mallory.page.keyboard.type(`${markup}\n`);
  await alice.press("Events");
  await expect(alice.panel("Events")).toContainText(`mallory: ${markup}`);
  await expect(alice.page.getByRole("main").locator("script, img, b")).toHaveCount(0);

  await server.run(`kick mallory ${markup}`);
  await expect(mallory.page.getByRole("alert")).toHaveText(`You were kicked: ${markup}`);
});

test("the page comes back by itself when the server restarts", async ({ alice, server }) => {
  await alice.use("Generator", [0, 0]);
  await alice.expectTooltip([0, 0], "Generator");
  await server.stop();
  await expect(alice.page.getByRole("alert")).toContainText("Reconnecting");

  await server.start();
  await expect(alice.page.getByRole("alert")).toBeHidden();
  await alice.use("Lamp", [1, 0]);
  await alice.expectLit([1, 0]);
});

test("an edit whose reply is lost with the connection is applied once", async ({
  visit,
  server,
}) => {
  const alice = await visit();
  let isDeaf = false;
  let hangUp = (): Promise<void> => Promise.resolve();
  await alice.page.routeWebSocket(/\/ws$/, (socket) => {
    isDeaf = false;
    hangUp = () => socket.close();
    socket.connectToServer().onMessage((message) => {
      if (!isDeaf) socket.send(message);
    });
  });
  await alice.page.reload();
  await alice.join("alice");
  await alice.use("Lamp", [0, 0]);
  await alice.drag([1, 0]);
  await alice.expectTooltip([1, 0], "Lamp");

  isDeaf = true;
  await alice.press("Undo");
  await expect.poll(() => server.run("get 1 0 0 block")).toBe("air");
  await hangUp();
  await expect(alice.notice).toHaveText("Undid 1 block");
  expect(await server.run("get 0 0 0 block")).toBe("lamp");
});

test("an edit made while the world moves waits, and events come again", async ({
  visit,
  server,
}) => {
  const alice = await visit();
  const redirect = { node: "b", url: new URL(server.url).origin };
  const farewell = create(ServerMessageSchema, {
    message: { case: "disconnect", value: { code: Code.UNAVAILABLE, redirect } },
  });
  let move = (): void => undefined;
  let ready = Promise.resolve();
  await alice.page.routeWebSocket(/\/ws$/, (socket) => {
    const node = socket.connectToServer();
    const opened = ready;
    move = () => socket.send(Buffer.from(frame(toBinary(ServerMessageSchema, farewell))));
    socket.onMessage((message) => void opened.then(() => node.send(message)));
  });
  await alice.page.reload();
  await alice.join("alice");
  await alice.use("Generator", [0, 0]);
  await alice.expectTooltip([0, 0], "Generator");

  let open = (): void => undefined;
  ready = new Promise((resolve) => (open = resolve));
  const oldMove = move;
  move();
  await expect.poll(() => move !== oldMove).toBe(true);
  await alice.use("Lamp", [1, 0]);
  await alice.expectTooltip([0, 0], "Generator");
  open();
  await alice.expectLit([1, 0]);
  await alice.press("Events");
  await expect(alice.panel("Events")).toContainText("alice placed lamp");
});

test("a name with a token needs it, and then outlasts a reload", async ({ visit, server }) => {
  const { token } = (await server.run("token create alice")) as { token: string };
  const alice = await visit();
  await alice.tryToJoin("alice");
  await expect(alice.page.getByRole("alert")).toContainText("token");
  await alice.page.getByLabel("Token").fill(token);
  await alice.join("alice");
  await alice.page.reload();
  await expect(alice.page.getByRole("banner")).toContainText(/tick.*builder/);
  await alice.use("Lamp", [0, 0]);
  await alice.expectDark([0, 0]);
});

test("the page works with site data blocked, and remembers nothing", async ({ visit }) => {
  const alice = await visit();
  await alice.page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });
  await alice.page.reload();
  await alice.join("alice");
  await alice.use("Lamp", [0, 0]);
  await alice.expectDark([0, 0]);
  await alice.page.reload();
  await expect(alice.page.getByLabel("Name")).toHaveValue(/^player/);
});

test.describe("with little patience", () => {
  test.use({ config: "limits.idle_seconds = 2" });

  test("a tab that has slept past it reconnects", async ({ alice, server }) => {
    const tab = await alice.page.context().newCDPSession(alice.page);
    await tab.send("Debugger.enable");
    await tab.send("Debugger.pause");
    await expect.poll(() => server.run("list")).toEqual([]);
    await tab.send("Debugger.disable");
    await alice.use("Lamp", [0, 0]);
    await alice.expectDark([0, 0]);
  });
});
