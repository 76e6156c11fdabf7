"""Each package that holds the library also holds the licences of the code in it."""

import shutil

from packages import VERSION
from support import BUILD, TestCase

HEADERS = ("nlohmann", "protozero", "toml++", "xxhash")
PACKAGES = {
    f"libbusbar-{VERSION}-linux-x86_64.tar.gz": ("gztar", HEADERS),
    f"libbusbar-{VERSION}-windows-x86_64.zip": ("zip", (*HEADERS, "mingw-w64")),
    f"Busbar.Simulation.{VERSION}.nupkg": ("zip", (*HEADERS, "mingw-w64")),
    f"busbar-{VERSION}.tgz": ("gztar", (*HEADERS, "emscripten", "musl")),
}


class Notices(TestCase):
    def test_each_package_names_what_it_holds(self):
        for name, (kind, projects) in PACKAGES.items():
            with self.subTest(name):
                shutil.unpack_archive(BUILD / name, self.folder / name, kind)
                [notices] = (self.folder / name).rglob("NOTICES.txt")
                for project in projects:
                    self.assertIn(project, notices.read_text().lower())
