import type { Client } from "busbar";

import { leadsTo, presentAddress, replaceAddress } from "./browser/address";
import { lastName, rememberName, tabMemory } from "./browser/memory";
import { Game } from "./game";
import { join, type Login } from "./net/nodes";
import { confirm } from "./ui/confirm";
import { loginScreen } from "./ui/login";
import { showGame } from "./ui/screen";
import { counted, messageOf } from "./ui/text";

const session = tabMemory<Login>("busbar.login");

function askToJoin(last: Login, refusal = ""): void {
  session.set(undefined);
  document.title = "Busbar";
  const enter = async (login: Login, world: string): Promise<void> => {
    const client = await join(login, world);
    if (!leadsTo(presentAddress(), client.mirror.world)) replaceAddress({ world });
    play(client, login);
  };
  document.body.replaceChildren(loginScreen(last, refusal, enter));
  document.querySelector("input")?.focus();
}

/** Whether the player has no edits that wait for the server, or gives them up. */
async function mayLeave({ waitingEdits }: Game): Promise<boolean> {
  const question = `${counted(waitingEdits, "edit")} may be lost if you leave now.`;
  return waitingEdits === 0 || confirm(question, "Leave");
}

function play(client: Client, login: Login): void {
  const game = new Game(client, login.name);
  const playing = new AbortController();
  const { signal } = playing;
  const end = (): void => {
    playing.abort();
    client.close();
  };

  /** The old world is left only once the new one is joined. */
  async function followAddress(): Promise<void> {
    const address = presentAddress();
    if (leadsTo(address, game.mirror.world)) {
      game.look(address);
      return;
    }
    const next = (await mayLeave(game)) && (await game.attempt(join(login, address.world)));
    const isStillWanted = !signal.aborted && presentAddress().world === address.world;
    if (next && isStillWanted) {
      end();
      play(next, login);
    } else if (next) next.close();
    else if (isStillWanted) replaceAddress(game.address);
  }

  async function logOut(): Promise<void> {
    if (!(await mayLeave(game))) return;
    end();
    askToJoin(login);
  }

  client.on("status", (status) => {
    if (status.state !== "closed" || signal.aborted) return;
    const { waitingEdits } = game;
    const lost = waitingEdits > 0 ? `. ${counted(waitingEdits, "edit")} may have been lost.` : "";
    end();
    askToJoin(login, messageOf(status.reason) + lost);
  });
  addEventListener("popstate", () => void followAddress(), { signal });
  addEventListener(
    "beforeunload",
    (event) => {
      if (game.waitingEdits > 0) event.preventDefault();
    },
    { signal },
  );
  document.title = `${game.mirror.world} · Busbar`;
  const isNewcomer = lastName() === undefined && !hasPlayed;
  showGame(game, { isNewcomer, onLeave: logOut, stop: signal });
  hasPlayed = true;
  session.set(login);
  rememberName(login.name);
  void game.arrive(presentAddress());
}

let hasPlayed = false;
const saved = session.get();
if (saved) {
  join(saved, presentAddress().world).then(
    (client) => play(client, saved),
    (error: unknown) => askToJoin(saved, messageOf(error)),
  );
} else {
  askToJoin({ name: lastName() ?? `player${Math.floor(Math.random() * 900) + 100}`, token: "" });
}
