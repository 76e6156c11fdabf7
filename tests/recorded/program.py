"""Starts busbar as a recording's setup asks, and performs steps on it."""

import contextlib
import json
import re
import signal
import subprocess
import tarfile
import tempfile
from pathlib import Path

from client import Client
from recordings import DATA, masked

LIFETIME_SECONDS = 300


def prepare(setup, folder):
    """Writes the files that a setup needs, and gives the program's arguments."""
    arguments = ["run", "-"]
    if "config" in setup:
        (folder / "config.toml").write_text(setup["config"])
        arguments = ["serve", "--frozen", "--config", "config.toml"]
        arguments += ["--bind", "127.0.0.1", "--port", "0", "--http-port", "0"]
    if "pack" in setup:
        (folder / "pack.toml").write_text(setup["pack"])
        arguments += ["--content", "pack.toml"]
    if "save" in setup:
        with tarfile.open(DATA / setup["save"]) as archive:
            archive.extractall(folder)
    if setup.get("on_disk"):
        arguments += ["--data", "data"]
    return [*arguments, "--json"]


class Program:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder
        self.clients = {}
        self.tokens = {}

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def perform(self, step):
        """Gives the step with what the program answers to it."""
        if "command" in step:
            return {"command": step["command"], **self.command(step["command"])}
        if "client" in step:
            return step | {"received": self.exchange(step)}
        return {"exit_status": self.stop()}

    def command(self, line):
        print(line, file=self.process.stdin, flush=True)
        events = []
        while text := self.process.stdout.readline():
            output = json.loads(text, object_hook=masked)
            if "event" in output:
                events.append(output["event"])
                continue
            if line.startswith("token create") and output["ok"]:
                created = json.loads(text)["value"]
                self.tokens[created["name"]] = created["token"]
            return {"answer": output, "events": events}
        raise EOFError(f"busbar ended at: {line}")

    def exchange(self, step):
        name, message = step["client"], step.get("send")
        if name not in self.clients:
            self.clients[name] = Client(self.port())
        client = self.clients[name]
        if "token_of" in step:
            message = {"hello": message["hello"] | {"token": self.tokens[step["token_of"]]}}
        if message is not None:
            client.send(message)
        received = client.await_answer()
        if "disconnect" in received:
            self.clients.pop(name).stream.close()
        return received | client.take_heard() if step.get("listen") else received

    def port(self):
        # The console starts to answer only after the port is in the log.
        self.command("tick query")
        return int(re.search(r"listening on 127\.0\.0\.1:(\d+)", self.log())[1])

    def stop(self):
        self.command("stop")
        # A client that hung up before the farewell would unload its view ahead of the save.
        for client in self.clients.values():
            client.await_answer()
            client.stream.close()
        status = self.process.wait()
        # A sanitizer exits with 1, and so does a script in which a command failed.
        return self.log() if "Sanitizer" in self.log() else status


@contextlib.contextmanager
def start(busbar, setup):
    with tempfile.TemporaryDirectory(prefix="busbar-recorded-") as name:
        folder = Path(name)
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                [busbar.resolve(), *prepare(setup, folder)],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                # The alarm ends a server even if this process is killed first.
                preexec_fn=lambda: signal.alarm(LIFETIME_SECONDS),
            ) as process,
        ):
            program = Program(process, folder)
            try:
                yield program
            except (EOFError, OSError) as error:
                error.add_note(f"The log of {setup['name']}:\n{program.log()}")
                raise
            finally:
                process.kill()
