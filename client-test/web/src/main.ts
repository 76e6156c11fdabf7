import { Game, type Session } from "./game";
import type { Login } from "./net/connection";
import { loginScreen } from "./ui/login";
import { showGame } from "./ui/screen";

// The name is kept for the next visit. The rest, with the token, lasts as long as the tab.
const nameKey = "busbar.name";
const sessionKey = "busbar.session";

function askToJoin(last: Login, refusal?: string): void {
  sessionStorage.removeItem(sessionKey);
  document.body.replaceChildren(loginScreen(last, refusal, (login) => play({ login })));
  document.querySelector("input")?.focus();
}

function play(session: Session): void {
  const { login } = session;
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const playing = new AbortController();
  const leave = (refusal?: string): void => {
    playing.abort();
    game.connection.close();
    askToJoin(login, refusal);
  };
  const game = new Game(url.href, session, (status) => {
    if (status.state === "refused") leave(status.reason);
    if (status.state === "online") localStorage.setItem(nameKey, login.name);
  });
  const remember = (): void =>
    sessionStorage.setItem(sessionKey, JSON.stringify({ login, camera: game.camera }));
  window.addEventListener("pagehide", remember, { signal: playing.signal });
  showGame(game, {
    isNewcomer: localStorage.getItem(nameKey) === null,
    onLeave: () => leave(),
    stop: playing.signal,
  });
}

const saved = sessionStorage.getItem(sessionKey);
if (saved) {
  play(JSON.parse(saved) as Session);
} else {
  const name = localStorage.getItem(nameKey) ?? `player${Math.floor(Math.random() * 900) + 100}`;
  askToJoin({ name, token: "", world: "" });
}
