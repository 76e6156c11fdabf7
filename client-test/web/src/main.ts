import { type Client, connect } from "busbar";

import { Game, type Login, type Session } from "./game";
import { loginScreen } from "./ui/login";
import { showGame } from "./ui/screen";
import { messageOf } from "./ui/text";

// The name is kept for the next visit. The rest, with the token, lasts as long as the tab.
const nameKey = "busbar.name";
const sessionKey = "busbar.session";

function askToJoin(last: Login, refusal?: string): void {
  sessionStorage.removeItem(sessionKey);
  document.body.replaceChildren(loginScreen(last, refusal, (login) => void play({ login })));
  document.querySelector("input")?.focus();
}

async function play(session: Session): Promise<void> {
  const { login } = session;
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let client: Client;
  try {
    client = await connect({ ...login, url: url.href, reconnectTimeoutMs: Infinity });
  } catch (error) {
    askToJoin(login, messageOf(error));
    return;
  }
  const playing = new AbortController();
  const leave = (refusal?: string): void => {
    if (playing.signal.aborted) return;
    playing.abort();
    client.close();
    askToJoin(login, refusal);
  };
  client.on("status", (status) => {
    if (status.state === "closed") leave(status.reason.message);
  });
  const game = new Game(client, session);
  const remember = (): void =>
    sessionStorage.setItem(sessionKey, JSON.stringify({ login, camera: game.camera }));
  window.addEventListener("pagehide", remember, { signal: playing.signal });
  showGame(game, {
    isNewcomer: localStorage.getItem(nameKey) === null,
    onLeave: () => leave(),
    stop: playing.signal,
  });
  localStorage.setItem(nameKey, login.name);
  await game.arrive();
}

const saved = sessionStorage.getItem(sessionKey);
if (saved) {
  void play(JSON.parse(saved) as Session);
} else {
  const name = localStorage.getItem(nameKey) ?? `player${Math.floor(Math.random() * 900) + 100}`;
  askToJoin({ name, token: "", world: "" });
}
