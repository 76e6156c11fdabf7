"""The last commit, cloned and built outside the checkout. ccache has it from the build."""

import shutil

from support import SOURCE, TestCase, run


class Clone(TestCase):
    def test_it_runs_the_demo_in_place_and_when_installed(self):
        clone, prefix = self.folder / "clone", self.folder / "prefix"
        run("git", "clone", "--quiet", "--depth", "1", SOURCE.as_uri(), clone)
        self.assert_runs_the_demo_and_serves_the_page(self.start(clone / "scripts/run"))

        run("cmake", "--install", clone / "build/release", "--prefix", prefix)
        shutil.rmtree(clone)
        server = self.start(prefix / "bin/busbar", "serve", "--demo", "--data", "other")
        self.assert_runs_the_demo_and_serves_the_page(server)
