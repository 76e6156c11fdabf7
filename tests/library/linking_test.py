"""What the shared library exports and needs. Its path is in BUSBAR_LIBRARY."""

import os
import re
import subprocess
import unittest
from pathlib import Path

HEADER = Path(__file__).resolve().parents[2] / "sdk/c/include/busbar.h"


def read(*tool):
    return subprocess.check_output([*tool, os.environ["BUSBAR_LIBRARY"]], encoding="utf-8")


def symbols(which):
    names = read("nm", "--dynamic", "--demangle", "--format=just-symbols", which).splitlines()
    return [name.partition("@")[0] for name in names]


class Linking(unittest.TestCase):
    def test_it_exports_the_header_and_nothing_else(self):
        declarations = re.sub(r"//.*", "", HEADER.read_text(encoding="utf-8"))
        self.assertCountEqual(symbols("--defined-only"), re.findall(r"(\w+)\(", declarations))

    def test_it_needs_only_the_runtimes(self):
        needed = re.findall(r"\(NEEDED\).*\[([^.]+)", read("readelf", "--dynamic"))
        self.assertLessEqual(set(needed), {"libc", "libm", "libgcc_s", "libstdc++"})

    def test_it_uses_no_thread_file_socket_or_clock(self):
        unwanted = r"pthread|std::thread|open|file|fstream|socket|clock|^(time|abort|exit)$|assert"
        names = symbols("--undefined-only")
        self.assertIn("memcpy", names)
        self.assertEqual([name for name in names if re.search(unwanted, name)], [])
