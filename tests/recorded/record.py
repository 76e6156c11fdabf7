"""Makes the recordings anew from a busbar binary. README.md tells when that is right."""

import argparse
import contextlib
import tarfile
from pathlib import Path
from random import Random

import program
import recordings
from client_writer import ROLES, ClientWriter
from factory import EVENTS, Factory
from script_writer import ScriptWriter

SOURCES = Path(__file__).resolve().parent / "sources"
ROOT = SOURCES.parents[2]
BUILT_IN_PACK = (ROOT / "server/world/default_pack.toml").read_text()
ODD_PACK = (SOURCES / "odd_pack.toml").read_text()
# No answer may depend on the time of day, and the saves must keep their history for good.
CONFIG = """\
autosave_seconds = 0
guest_role = "{guest_role}"
[limits]
handshake_seconds = 300
idle_seconds = 300
history_days = 36500
effort_per_tick = 1000000
"""
LOW_LIMITS = """\
view_radius = 2
edits_per_tick = 8
blocks_per_tick = 48
triggers_per_player = 2
blueprints_per_player = 2
loaded_chunks = 18
"""


class Recorder:
    def __init__(self, busbar):
        self.busbar = busbar
        self.recordings = []
        self.running = None
        self.steps = []

    @contextlib.contextmanager
    def recording(self, setup):
        self.steps = []
        with program.start(self.busbar, setup) as self.running:
            yield
            self.run("hash")
            self.perform({"exit_status": None})
        self.recordings.append((setup, self.steps.copy()))

    def perform(self, step):
        self.steps.append(self.running.perform(step))
        return self.steps[-1]

    def run(self, line):
        return self.perform({"command": line})["answer"]

    def record_file(self, path, setup):
        with self.recording(setup):
            for line in path.read_text().splitlines():
                if line.strip() and not line.lstrip().startswith("#"):
                    self.run(line)


def record_scripts(recorder):
    for seed in range(100):
        setup = {"name": f"script-{seed}", "on_disk": seed % 5 == 0}
        if seed % 2:
            setup["pack"] = ODD_PACK
        console = ScriptWriter(
            recorder.run, Factory(Random(seed), setup.get("pack", BUILT_IN_PACK))
        )
        with recorder.recording(setup):
            console.build()
            console.do("watch")
            console.play(35)
            if setup["on_disk"]:
                for line in ("world unload world", "world load world", "hash", "watch"):
                    console.do(line)
            console.play(35)
            console.survey()
            # A refusal changes nothing. The tour `changing` has those that name the range of y.
            recorder.steps = [step for step in recorder.steps if not names_range_of_y(step)]


def names_range_of_y(step):
    return "-2048" in step.get("answer", {}).get("error", "")


def record_scenarios(recorder):
    scenarios = ROOT / "tests/scenarios"
    for path in sorted(scenarios.rglob("*.busbar")):
        setup = {"name": f"{path.parent.name}/{path.stem}"}
        if path.parent.name in ("pool", "flow"):
            setup["pack"] = (scenarios / "content.toml").read_text()
        recorder.record_file(path, setup)


def record_tours(recorder):
    for path in sorted(SOURCES.glob("*.busbar")):
        recorder.record_file(path, {"name": path.stem, "on_disk": True})


def record_clients(recorder):
    for seed in range(20):
        with_tokens = seed % 4 != 0
        guest_role = ("spectator", "builder", "backend")[seed % 3] if with_tokens else "admin"
        config = CONFIG.format(guest_role=guest_role) + (LOW_LIMITS if seed >= 10 else "")
        # The pack is stored, as clients are sent all of it and the built-in one may grow.
        pack = ODD_PACK if seed % 2 else BUILT_IN_PACK
        console = ScriptWriter(recorder.run, Factory(Random(1000 + seed), pack))
        clients = ClientWriter(recorder.perform, console, with_tokens)
        with recorder.recording({"name": f"clients-{seed}", "config": config, "pack": pack}):
            clients.open_world()
            clients.play(90)
            clients.greet_strangers()
            clients.step()
            console.survey()


def write_save(recorder, clients, setup, crash):
    """Plays a world into the archive that the setup names, and gives its last hash."""
    console = clients.console
    fresh = {key: value for key, value in setup.items() if key != "save"}
    with program.start(recorder.busbar, fresh) as recorder.running:
        clients.open_world()
        clients.play(60)
        console.do("save-all flush")
        for x in (400, 800):
            console.do("paste shared", (x, 0, 0))
            console.do("tick step 9")
        console.do("chunk unpin all")
        console.do("paste shared", (1200, 0, 0))
        console.play(30)
        clients.play(60)
        # The last step fires this trigger, so its command is saved before it has run.
        console.do("trigger add pending when 1200 99 0 block = air do paste shared 1600 0 0")
        console.do("chunk pin 75 0")
        console.do("tick step")
        last_hash = console.do("hash")
        if crash:
            recorder.running.process.kill()
            recorder.running.process.wait()
        else:
            recorder.running.stop()
        with tarfile.open(recordings.DATA / setup["save"], "w:xz") as archive:
            archive.add(recorder.running.folder / "data", "data", filter=archived)
    return last_hash


def archived(entry):
    """Leaves out the files that are no part of a save, and the name of their owner."""
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return None if entry.name.endswith(("-shm", "/lock")) else entry


def record_saves(recorder):
    for seed, name, pack in ((2000, "clean", BUILT_IN_PACK), (2001, "crashed", ODD_PACK)):
        config = CONFIG.format(guest_role="admin")
        setup = {"name": name, "config": config, "pack": pack, "save": f"{name}.tar.xz"}
        console = ScriptWriter(recorder.run, Factory(Random(seed), pack))
        clients = ClientWriter(recorder.perform, console, with_tokens=False)
        last_hash = write_save(recorder, clients, setup, crash=name == "crashed")
        with recorder.recording(setup):
            if console.do("hash") != last_hash:
                raise AssertionError(f"the {name} save opens to another hash")
            console.survey()
            for line in ("account list", "world option", "tick query", "blueprint export shared"):
                console.do(line)
            for player in clients.players:
                player.connect(with_token=False)
                player.send_edits_again()
                player.ask(subscribe={"filters": [{"names": list(EVENTS)}]})
            for position in console.factory.machines:
                console.do("history", position)
            clients.step()
            for player in clients.players:
                for edit in ("redo", "undo", "undo", "undo", "redo"):
                    player.edit({edit: {}})
            for line in ("undo", "undo", "redo", "chunk pin 25 0", "chunk pin 50 0", "hash"):
                console.do(line)
            clients.step()
            for name in ROLES:
                console.do("rollback", name, "36500d")
            console.do("tick step 500")
            console.survey()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("busbar", type=Path)
    parser.add_argument("groups", nargs="+", choices=recordings.GROUPS)
    flags = parser.parse_args()
    writers = {
        "scripts": record_scripts,
        "scenarios": record_scenarios,
        "tours": record_tours,
        "clients": record_clients,
        "saves": record_saves,
    }
    for group in flags.groups:
        recorder = Recorder(flags.busbar)
        writers[group](recorder)
        recordings.store(group, recorder.recordings)
