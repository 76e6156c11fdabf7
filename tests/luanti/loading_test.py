from worlds import MODS, WorldTest


class LoadingTest(WorldTest):
    def setUp(self):
        super().setUp()
        self.mod = self.world.mods / "busbar" / "busbar"

    def load_first(self, name):
        with (self.mod / "mod.conf").open("a") as config:
            config.write(f"optional_depends = {name}\n")

    def stops_with(self, advice, settings=None):
        log = self.world.run("api", settings=settings)
        lines = [line for line in log.splitlines() if "Busbar " in line]
        self.assertEqual(len(lines), 1, log)
        self.assertIn(advice, lines[0])
        self.assertNotIn("test: ", log)

    def test_the_zip_has_the_libraries_for_linux_and_windows(self):
        self.assertEqual((self.mod / "lib" / "libbusbar.so").read_bytes()[:4], b"\x7fELF")
        self.assertEqual((self.mod / "lib" / "busbar.dll").read_bytes()[:2], b"MZ")
        self.assertIn("mingw-w64", (self.mod.parent / "NOTICES.txt").read_text())

    def test_without_trust(self):
        self.stops_with("add busbar to secure.trusted_mods", {"secure.trusted_mods": ""})

    def test_without_the_library(self):
        (self.mod / "lib" / "libbusbar.so").write_text("not a library")
        self.stops_with("unpack the whole zip again")
        (self.mod / "lib" / "libbusbar.so").unlink()
        self.stops_with("unpack the whole zip again")

    def test_without_luajit(self):
        (self.world.mods / "plain_lua").mkdir()
        (self.world.mods / "plain_lua" / "init.lua").write_text("jit = nil")
        self.load_first("plain_lua")
        self.stops_with("Busbar needs LuaJIT")

    def test_no_other_mod_gets_the_insecure_environment(self):
        self.world.add(MODS / "busbar_snoop")
        self.load_first("busbar_snoop")
        self.passes("privacy", settings={"secure.trusted_mods": "busbar,busbar_snoop"})
