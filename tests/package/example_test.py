"""The Python example against a real server."""

import os
import sys

from support import SOURCE, TestCase, run


class Example(TestCase):
    def setUp(self):
        super().setUp()
        protos = (SOURCE / "proto/busbar/v1").glob("*.proto")
        run("protoc", f"-I{SOURCE}/proto", f"--python_out={self.folder}", *protos)
        self.server = self.serve()

    def play_as(self, role, status):
        self.server.command(f"account set game {role}")
        token = self.server.command("token create game")["token"]
        environment = os.environ | {"PYTHONPATH": str(self.folder), "BUSBAR_TOKEN": token}
        words = (sys.executable, SOURCE / "client-test/example/furnace.py")
        return run(*words, "--port", self.server.port, env=environment, status=status)

    def test_the_game_and_the_ledger_agree(self):
        output = self.play_as("backend", status=0)
        self.assertIn("Ingot 3 is done.\nThe item takes the rest back, and holds 400 FE.", output)
        energy = self.server.command("audit")["energy"]
        self.assertEqual(
            [energy[key] for key in ("inserted", "consumed", "extracted", "spilled")],
            ["1000.000", "600.000", "400.000", "0.000"],
        )

    def test_it_says_why_a_builder_cannot_play(self):
        self.assertRegex(self.play_as("builder", status=1), r"\Afurnace\.py: .*budget.*\n\Z")
