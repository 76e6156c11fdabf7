"""The server and the library on each platform give the same answers, and share snapshots."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import packages
import program
from recordings import masked
from seeded import ODD_ADDITIONS, LaterFactory, LaterWriter
from support import BUILD, SOURCE

HERE = Path(__file__).resolve().parent
SERVER = BUILD / "bin/busbar"
SEEDS = range(int(os.environ.get("BUSBAR_SEEDS", "100")))
BUILT_IN_PACK = (SOURCE / "server/simulation/content/default_pack.toml").read_text()
ODD_PACK = (SOURCE / "tests/recorded/sources/odd_pack.toml").read_text() + ODD_ADDITIONS
# One scenario restarts its world with these. The library has no list of worlds.
SERVER_COMMANDS = ("world create", "world use", "world unload", "world load")
# Each world plays this after its snapshot, and so does each world that loads the snapshot.
SEQUEL = ("hash", "tick step 50", "hash", "audit")


@dataclass
class Script:
    """What the server answered."""

    name: str
    pack: str | None
    steps: list = field(default_factory=list)
    sequel: list = field(default_factory=list)

    def start_server(self):
        return program.start(
            SERVER, {"name": self.name, **({"pack": self.pack} if self.pack else {})}
        )


def record(script, folder, play):
    """`play` gets a function that runs a line and gives its answer."""
    with script.start_server() as server:

        def run(line):
            script.steps.append(server.perform({"command": line}))
            return script.steps[-1]["answer"]

        play(run)
        run("unwatch")
        succeed(server, f"world export world {folder}/{script.name}.server")
        script.sequel = [server.perform({"command": line}) for line in SEQUEL]
    return script


def succeed(server, line):
    answer = server.command(line)["answer"]
    if not answer["ok"]:
        raise AssertionError(f"{line}: {answer['error']}")


def record_scenario(path, folder):
    def play(run):
        for line in path.read_text().splitlines():
            if line.partition("#")[0].strip() and not line.startswith(SERVER_COMMANDS):
                run(line)

    # As tests/scenarios/CMakeLists.txt chooses it.
    home = path.parent.parent if path.parent.name in ("pool", "flow", "driven") else path.parent
    pack = (home / "content.toml").read_text() if (home / "content.toml").exists() else None
    return record(Script(f"{path.parent.name}-{path.stem}", pack), folder, play)


def record_seed(seed, folder):
    pack = ODD_PACK if seed % 2 else None

    def play(run):
        console = LaterWriter(run, LaterFactory(Random(seed), pack or BUILT_IN_PACK))
        console.build()
        console.do("watch")
        console.play(40)
        console.survey()

    return record(Script(f"seed-{seed}", pack), folder, play)


def steps_in(output):
    """Yields each answer with the events before it."""
    events = []
    for line in output.splitlines():
        value = json.loads(line, object_hook=masked)
        if "event" in value:
            events.append(value["event"])
        else:
            yield {"answer": value, "events": events}
            events = []


def commands_of(steps):
    return [step["command"] for step in steps]


class Parity(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        folder = cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        scenarios = sorted((SOURCE / "tests/scenarios").rglob("*.busbar"))
        cls.scripts = [record_scenario(path, folder) for path in scenarios]
        cls.scripts += [record_seed(seed, folder) for seed in SEEDS]
        linux, windows = (packages.unpack_library(name, folder) for name in ("linux", "windows"))
        cls.programs = {
            "linux": packages.build_for_linux(HERE / "replay.c", linux),
            "windows": packages.build_for_windows(HERE / "replay.c", windows),
            "wasm": packages.build_for_node(HERE / "replay.mjs", folder),
        }
        cls.outputs = {name: cls.replay(name, cls.lines_for(name)) for name in cls.programs}

    @classmethod
    def lines_for(cls, platform):
        for script in cls.scripts:
            if script.pack:
                (cls.folder / f"{script.name}.toml").write_text(script.pack)
            yield f"@new {script.name}.toml" if script.pack else "@new"
            yield from commands_of(script.steps)
            yield f"@save {script.name}.{platform}"
            yield from SEQUEL

    @classmethod
    def replay(cls, platform, lines):
        text = "".join(f"{line}\n" for line in lines)
        words = cls.programs[platform]
        return subprocess.check_output(words, input=text, cwd=cls.folder, encoding="utf-8")

    def assert_same(self, expected, answers, **labels):
        """Takes as many of the answers as there are expected steps."""
        actual = [{"command": step["command"], **next(answers)} for step in expected]
        with self.subTest(**labels):
            for number, (wanted, got) in enumerate(zip(expected, actual, strict=True), 1):
                self.assertEqual(wanted, got, f"step {number}")

    def snapshots_of(self, script):
        """Gives the names of the files, but only one of those that have the same bytes."""
        names = [f"{script.name}.{platform}" for platform in ("server", *self.programs)]
        return list({(self.folder / name).read_bytes(): name for name in names}.values())

    def test_each_library_answers_as_the_server_does(self):
        for platform, output in self.outputs.items():
            answers = steps_in(output)
            for script in self.scripts:
                steps = script.steps + script.sequel
                self.assert_same(steps, answers, platform=platform, script=script.name)

    def test_each_library_loads_every_snapshot(self):
        cases = [(script, name) for script in self.scripts for name in self.snapshots_of(script)]
        lines = [line for _, name in cases for line in (f"@restore {name}", *SEQUEL)]
        for platform in self.programs:
            answers = steps_in(self.replay(platform, lines))
            for script, name in cases:
                self.assert_same(script.sequel, answers, platform=platform, snapshot=name)

    def test_the_server_loads_every_snapshot(self):
        for script in self.scripts:
            with script.start_server() as server:
                for number, name in enumerate(self.snapshots_of(script)):
                    succeed(server, f"world import copy{number} {self.folder / name}")
                    succeed(server, f"world use copy{number}")
                    self.assert_same(script.sequel, map(server.command, SEQUEL), snapshot=name)

    def test_the_libraries_write_the_same_bytes(self):
        for script in self.scripts:
            files = (self.folder / f"{script.name}.{platform}" for platform in self.programs)
            with self.subTest(script=script.name):
                self.assertEqual(len({file.read_bytes() for file in files}), 1)

    def test_the_scripts_succeed_often_with_each_later_feature(self):
        steps = (step for script in self.scripts for step in script.steps if step["answer"]["ok"])
        edits = (line.split() for line in commands_of(steps) if not line.startswith("preview"))
        counts = Counter(word for words in edits for word in words)
        features = "link unlink move pole substation pace capacity charge_rate discharge_rate"
        for word in features.split():
            self.assertGreater(counts[word], len(SEEDS) / 2, word)
