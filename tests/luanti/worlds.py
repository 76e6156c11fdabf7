"""Worlds for Debian's minetest-server, with the modpack's zip unpacked into them."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import unittest
import zipfile
from pathlib import Path

MODS = Path(__file__).resolve().parent / "mods"
DEBIAN_MODS = Path("/usr/share/games/minetest/mods")
SETTINGS = {
    "bind_address": "127.0.0.1",
    "ipv6_server": "false",
    "mg_name": "singlenode",
    "chunksize": 1,
    "dedicated_server_step": 0.02,
    "max_forceloaded_blocks": 100,
    "active_block_mgmt_interval": 0.1,
    "time_speed": 0,
    "enable_tnt": "true",
    "secure.trusted_mods": "busbar",
}
# With less than the 2.92 s between two rounds of unloading, active blocks would go too.
UNLOAD_SOON = {"server_unload_unused_data_timeout": 3}


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class World:
    def __init__(self, home):
        self.home = Path(home)
        self.folder = self.home / "world"
        self.mods = self.folder / "worldmods"
        self.mods.mkdir(parents=True)
        (self.folder / "world.mt").write_text(
            "gameid = minetest\nbackend = sqlite3\nmod_storage_backend = sqlite3\n"
            "player_backend = sqlite3\nauth_backend = sqlite3\n"
        )
        with zipfile.ZipFile(os.environ["BUSBAR_LUANTI_ZIP"]) as archive:
            archive.extractall(self.mods)
        self.add(MODS / "busbar_test")

    def add(self, *mods):
        for mod in mods:
            (self.mods / mod.name).symlink_to(mod)

    def add_technic(self):
        checkout = Path(os.environ["BUSBAR_TECHNIC"]).resolve()
        self.add(checkout / "technic", checkout / "technic_worldgen")
        self.add(DEBIAN_MODS / "pipeworks", DEBIAN_MODS / "basic_materials")

    def enable_bridge(self, enabled):
        """Puts the whole modpack in or out of the server's sight."""
        inside, outside = self.mods / "busbar", self.home / "busbar"
        if inside.exists() != enabled:
            shutil.move(*((outside, inside) if enabled else (inside, outside)))

    def run(self, script, phase="", settings=None, timeout_seconds=90):
        """Runs a file of busbar_test until the server ends, and gives the log.

        When the file logs "test: kill me", the server gets SIGKILL.
        """
        settings = SETTINGS | {"test.script": script, "test.phase": phase} | (settings or {})
        config = self.home / "minetest.conf"
        config.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        words = [shutil.which("minetestserver"), "--world", self.folder, "--config", config]
        with subprocess.Popen(
            [*words, "--port", str(free_port()), "--logfile", ""],
            env={"HOME": str(self.home), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as server:
            watchdog = threading.Timer(timeout_seconds, server.kill)
            watchdog.start()
            log = ""
            for line in server.stdout:
                log += line
                if "test: kill me" in line:
                    server.kill()
            watchdog.cancel()
        return log


class WorldTest(unittest.TestCase):
    def setUp(self):
        self.world = World(self.enterContext(tempfile.TemporaryDirectory()))

    def passes(self, script, phase="", settings=None, expected=()):
        """Runs a file whose tests must pass. Busbar may log only what is `expected`, and must."""
        log = self.world.run(script, phase, settings)
        self.assertTrue("test: FAILED" not in log and "test: passed" in log, log)
        self.assertTrue("test: finished" in log or "test: kill me" in log, log)
        for line in log.splitlines():
            if "ERROR" in line or ("WARNING" in line and "busbar" in line):
                is_traceback = "\t" in line or "stack traceback" in line
                self.assertTrue(is_traceback or any(text in line for text in expected), log)
        for text in expected:
            self.assertIn(text, log)
        return log
