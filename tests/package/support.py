"""Programs, folders and servers for the tests of this folder."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUSBAR_BUILD_DIR"])


def run(*words, status=0, **options):
    """Gives both of a program's outputs, as one text."""
    result = subprocess.run(
        [str(word) for word in words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
        **options,
    )
    if result.returncode != status:
        raise AssertionError(f"{words[0]} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


class Server:
    """A command that ends in `busbar serve`, on free loopback ports, with its data in `folder`."""

    def __init__(self, words, folder):
        self.process = subprocess.Popen(
            [*words, "--json", "--port", "0", "--http-port", "0"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.log = ""
        self.port = self.await_log(r"listening on 127\.0\.0\.1:(\d+)")

    def await_log(self, pattern):
        """Gives the pattern's first group."""
        while not (match := re.search(pattern, self.log)):
            line = self.process.stderr.readline()
            if not line:
                raise AssertionError(f"the server ended:\n{self.log}")
            self.log += line
        return match[1]

    def command(self, line):
        print(line, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        if not answer["ok"]:
            raise AssertionError(f"{line}: {answer['error']}")
        return answer["value"]

    def get(self, path):
        port = self.await_log(r"http://127\.0\.0\.1:(\d+)")
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            if response.status != http.client.OK:
                raise AssertionError(f"{path}: {response.status}")
            return response.read()

    def stop(self):
        self.process.terminate()
        self.log += self.process.communicate()[1]
        if self.process.returncode != 0:
            raise AssertionError(f"the server exited with {self.process.returncode}:\n{self.log}")


class TestCase(unittest.TestCase):
    """Each test has a new folder, outside the checkout."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="busbar-test-")))

    def start(self, *words):
        server = Server(words, self.folder)
        self.addCleanup(server.stop)
        return server

    def serve(self, *flags):
        return self.start(BUILD / "bin/busbar", "serve", *flags)

    def assert_runs_the_demo_and_serves_the_page(self, server):
        server.command("tick freeze")
        server.command("tick step 20")
        self.assertEqual(server.command("get -9 0 7 efficiency"), "1.000")
        page = server.get("/").decode()
        files = re.findall(r'(?:src|href)="/?([\w./-]+)"', page)
        self.assertTrue(any(file.endswith(".js") for file in files), page)
        for file in files:
            self.assertTrue(server.get("/" + file), file)
