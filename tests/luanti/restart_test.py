import shutil

from worlds import UNLOAD_SOON, WorldTest

REBUILDING = "Rebuilding it from the map"


class RestartTest(WorldTest):
    def setUp(self):
        super().setUp()
        self.snapshot = self.world.folder / "busbar" / "energy.snapshot"
        self.passes("restart", "build")

    def test_a_restart_and_a_kill_leave_a_working_base(self):
        self.passes("restart", "resume")
        self.passes("restart", "run_until_killed", {"server_map_save_interval": 0.7})
        self.passes("restart", "recover")

    def test_a_kill_between_the_saves_of_two_blocks_creates_no_energy(self):
        settings = {"server_map_save_interval": 1000} | UNLOAD_SOON
        self.passes("restart", "save_only_the_battery", settings)
        self.passes("restart", "pay_the_debt")

    def test_the_map_is_right_if_it_is_newer_or_older_than_the_snapshot(self):
        backup = shutil.copytree(self.world.folder / "busbar", self.world.home / "backup")
        old_map = (self.world.folder / "map.sqlite").read_bytes()
        self.passes("restart", "rebuild")
        new_snapshot = self.snapshot.read_bytes()

        shutil.copytree(backup, self.world.folder / "busbar", dirs_exist_ok=True)
        (self.world.folder / "mod_storage.sqlite").unlink()
        self.passes("restart", "find_rebuilt")

        self.snapshot.write_bytes(new_snapshot)
        (self.world.folder / "map.sqlite").write_bytes(old_map)
        self.passes("restart", "recover")

    def test_a_lost_or_damaged_snapshot_is_rebuilt(self):
        self.snapshot.write_bytes(self.snapshot.read_bytes()[:-9])
        self.passes("restart", "recover", expected=[REBUILDING])
        shutil.rmtree(self.snapshot.parent)
        self.passes("restart", "recover", expected=[REBUILDING])

        shutil.rmtree(self.snapshot.parent)
        (self.world.folder / "mod_storage.sqlite").unlink()
        self.passes("restart", "come_near")
