"""The packages that scripts/package has made, and the tools that use them."""

import os
import re
import shutil

from support import BUILD, SOURCE, run

VERSION = re.search(r"VERSION ([\d.]+) LANG", (SOURCE / "CMakeLists.txt").read_text())[1]
MINGW = "x86_64-w64-mingw32-"
STRICT_C = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")
# Wine keeps its files in the build folder, and does not offer to download Mono and Gecko.
os.environ |= {
    "WINEPREFIX": str(SOURCE / "build/tools/wine"),
    "WINEDLLOVERRIDES": "mscoree=;mshtml=",
    "WINEDEBUG": "-all",
}


def unpack_library(system, folder):
    """Gives the prefix of the C library for "linux" or "windows"."""
    name = f"libbusbar-{VERSION}-{system}-x86_64"
    shutil.unpack_archive(BUILD / (name + (".zip" if system == "windows" else ".tar.gz")), folder)
    return folder / name


def build_for_linux(source, prefix, *flags):
    """Gives the words that run the program."""
    program = prefix / source.stem
    found = run("pkg-config", "--cflags", "--libs", *flags, prefix / "lib/pkgconfig/busbar.pc")
    run("cc", *STRICT_C, source, "-o", program, *flags, *found.split(), f"-Wl,-rpath,{prefix}/lib")
    return [program]


def build_for_windows(source, prefix):
    """Gives the words that run the program. Only the package's DLL lies beside it."""
    program = prefix / f"bin/{source.stem}.exe"
    flags = (f"-I{prefix}/include", f"-L{prefix}/lib", "-lbusbar")
    run(MINGW + "gcc-posix", *STRICT_C, source, "-o", program, *flags)
    return ["wine", program]


def build_for_node(source, folder):
    """Gives the words that run the module."""
    shutil.unpack_archive(BUILD / f"busbar-{VERSION}.tgz", folder)
    return ["node", shutil.copy(source, folder / "package")]
