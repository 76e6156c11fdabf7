"""Each way to get the C library runs its example, outside the checkout."""

import re

import packages
from packages import MINGW
from support import SOURCE, TestCase, run

EXAMPLE = "share/doc/libbusbar/example.c"
OUTPUT = (
    r"\Athe generator gave 120, and the furnaces took 40 and 80\n"
    r"the generator gave 60, and the furnaces took 20 and 40\n.+\n\Z"
)
HEADER = re.sub(r"//.*", "", (SOURCE / "sdk/c/include/busbar.h").read_text())
FUNCTIONS = re.findall(r"(busbar_\w+)\(", HEADER)


class Library(TestCase):
    def build_with_cmake(self, *flags):
        run("cmake", "-GNinja", "-S", SOURCE / "tests/ports/game", "-B", self.folder / "b", *flags)
        run("cmake", "--build", self.folder / "b")
        return self.folder / "b/game"

    def test_linux_with_pkg_config(self):
        prefix = packages.unpack_library("linux", self.folder)
        for flags in ([], ["--static"]):
            self.assertRegex(
                run(*packages.build_for_linux(prefix / EXAMPLE, prefix, *flags)), OUTPUT
            )

    def test_linux_with_find_package(self):
        prefix = packages.unpack_library("linux", self.folder)
        self.assertRegex(run(self.build_with_cmake(f"-DCMAKE_PREFIX_PATH={prefix}")), OUTPUT)

    def test_fetch_content(self):
        """It builds the last commit, and so not what is yet to be committed."""
        commit = run("git", "-C", SOURCE, "rev-parse", "HEAD").strip()
        flags = (f"-DBUSBAR_URL={SOURCE.as_uri()}", f"-DBUSBAR_COMMIT={commit}")
        self.assertRegex(run(self.build_with_cmake(*flags)), OUTPUT)

    def test_windows(self):
        prefix = packages.unpack_library("windows", self.folder)
        run("wine", "wineboot")
        self.assertRegex(run(*packages.build_for_windows(prefix / EXAMPLE, prefix)), OUTPUT)

    def test_the_dll_needs_only_windows_and_exports_only_the_header(self):
        dll = packages.unpack_library("windows", self.folder) / "bin/busbar.dll"
        tables = run(MINGW + "objdump", "--private-headers", dll)
        self.assertCountEqual(re.findall(r"DLL Name: (.*)", tables), ["KERNEL32.dll", "msvcrt.dll"])
        exports = tables.partition("[Ordinal/Name Pointer] Table\n")[2].partition("\n\n")[0]
        self.assertCountEqual(re.findall(r"\] (.*)", exports), FUNCTIONS)
