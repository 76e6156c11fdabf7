import os
import unittest

from worlds import WorldTest


@unittest.skipUnless(
    os.environ.get("BUSBAR_TECHNIC"), "BUSBAR_TECHNIC names no checkout of mt-mods/technic"
)
class TechnicTest(WorldTest):
    def setUp(self):
        super().setUp()
        self.world.add_technic()

    def test_machines(self):
        self.passes("technic_machines", expected=["busbar_test:broken at"])

    def test_a_world_goes_from_technic_to_busbar_and_back(self):
        for phase, bridged in (("build", False), ("on_busbar", True), ("back", False)):
            self.world.enable_bridge(bridged)
            self.passes("technic_switch", phase)
        self.world.enable_bridge(True)
        self.passes("technic_switch", "on_busbar_again")
