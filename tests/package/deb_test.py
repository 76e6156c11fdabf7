"""The .deb, unpacked outside the checkout, so that the machine stays as it is."""

import http.client
import re

from support import BUILD, TestCase, run


def get(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


class Deb(TestCase):
    def test_its_server_runs_the_demo_and_serves_the_page(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [deb] = self.folder.glob("busbar_*.deb")
        self.assertIn("libsqlite3-0", run("dpkg-deb", "--field", deb, "Depends"))
        root = self.folder / "root"
        run("dpkg-deb", "--extract", deb, root)

        # As the unit starts it, but with the data here.
        unit = (root / "usr/lib/systemd/system/busbar.service").read_text()
        config = re.search(r"^ExecStart=busbar serve --config /(.*)$", unit, re.MULTILINE)[1]
        flags = ("--config", root / config, "--data", "data", "--demo")
        server = self.serve(*flags, program=root / "usr/bin/busbar")

        server.command("tick freeze")
        server.command("tick step 20")
        self.assertEqual(server.command("get -9 0 7 efficiency"), "1.000")
        words = (root / "usr/bin/busbar-client", "--port", server.port)
        self.assertIn("lamp", run(*words, input="inspect -9 0 7 block\n"))

        port = server.await_log(r"http://127\.0\.0\.1:(\d+)")
        status, page = get(port, "/")
        self.assertEqual(status, 200)
        files = re.findall(r'(?:src|href)="/?([\w./-]+)"', page.decode())
        self.assertTrue(any(file.endswith(".js") for file in files), page)
        for file in files:
            self.assertEqual(get(port, "/" + file)[0], 200, file)
