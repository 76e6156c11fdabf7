"""The .deb, unpacked outside the checkout, so that the machine stays as it is."""

import re

from support import BUILD, TestCase, run


class Deb(TestCase):
    def test_its_server_runs_the_demo_and_serves_the_page(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [deb] = self.folder.glob("busbar_*.deb")
        self.assertIn("libsqlite3-0", run("dpkg-deb", "--field", deb, "Depends"))
        run("lintian", "--fail-on", "error", deb)
        root = self.folder / "root"
        run("dpkg-deb", "--extract", deb, root)

        # As the unit starts it, but with the data here.
        unit = (root / "usr/lib/systemd/system/busbar.service").read_text()
        config = re.search(r"^ExecStart=busbar serve --config /(.*)$", unit, re.MULTILINE)[1]
        flags = ("--config", root / config, "--data", "data", "--demo")
        server = self.start(root / "usr/bin/busbar", "serve", *flags)

        self.assert_runs_the_demo_and_serves_the_page(server)
        words = (root / "usr/bin/busbar-client", "--port", server.port)
        self.assertIn("lamp", run(*words, input="inspect -9 0 7 block\n"))
