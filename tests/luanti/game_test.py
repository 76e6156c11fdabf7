import re
from pathlib import Path

from worlds import DEBIAN_MODS, UNLOAD_SOON, WorldTest


class GameTest(WorldTest):
    def test_machines(self):
        self.passes("machines", settings=UNLOAD_SOON)

    def test_every_way_in_which_nodes_change(self):
        self.world.add(DEBIAN_MODS / "worldedit")
        for name in ("mesecons", "mesecons_mvps", "mesecons_pistons"):
            self.world.add(DEBIAN_MODS / "mesecons" / name)
        self.passes("changes", settings={"mesecon.resumetime": 0})

    def test_the_example_in_the_manual(self):
        page = (Path(__file__).parents[2] / "docs" / "luanti.md").read_text(encoding="utf-8")
        mod = self.world.mods / "mymod"
        mod.mkdir()
        (mod / "mod.conf").write_text("name = mymod\ndepends = busbar\n")
        (mod / "init.lua").write_text(re.search(r"```lua\n(.*?)```", page, re.DOTALL)[1])
        self.passes("manual")

    def test_api(self):
        log = self.passes("api", expected=["busbar_test:broken at"])
        self.assertEqual(log.count("busbar_test:broken at"), 1)
