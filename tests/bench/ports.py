"""Prints a table about the C library on each platform: `speed` or `size`."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

from tables import ROOT, number

LIBRARIES = {
    "linux": "lib/libbusbar.so",
    "windows": "bin/busbar.dll",
    "wasm": "bin/busbar.wasm",
}


def build(*targets: str) -> None:
    subprocess.run([ROOT / "scripts/build-library", *targets], stdout=sys.stderr, check=True)


def compile_for_node() -> Path:
    """Links library_bench with the objects of busbar.wasm, and at -O1 as that is linked."""
    build("wasm")
    folder, tools = ROOT / "build/library/wasm", ROOT / "build/tools/emscripten/bin"
    compiler = [tools / "em++", "-std=c++23", "-fwasm-exceptions", f"-I{ROOT}"]
    environment = os.environ | {"PATH": f"{os.environ['PATH']}:{tools}"}
    sources = [ROOT / "tests/bench/library/main.cpp", ROOT / "tests/baseline/sharing.cpp"]
    clock = ROOT / "tests/bench/library/processor_time.js"
    inputs = ["main.o", "sharing.o", "libbusbar.a", "--pre-js", str(clock)]
    for words in (
        ["-O2", "-DNDEBUG", f"-isystem{folder}/headers", "-c", *sources],
        ["-O1", "-sALLOW_MEMORY_GROWTH", "-sSTACK_SIZE=1MB", *inputs, "-o", "library_bench.js"],
    ):
        subprocess.run([*compiler, *words], cwd=folder, env=environment, check=True)
    return folder / "library_bench.js"


def times_of(*program: str | Path) -> dict[str, str]:
    """Gives the time of a tick for each row of library_bench."""
    lines = subprocess.check_output(program, text=True).splitlines()[2:]
    rows = (line.strip("| ").split(" | ") for line in lines)
    return {name: time for name, _, time, *_ in rows}


def print_speed() -> None:
    wasm = times_of("node", compile_for_node())
    print("| what changes in each tick | native | WebAssembly | ratio |")
    print("| --- | ---: | ---: | ---: |")
    for name, native in times_of(ROOT / "build/release/bench/library_bench").items():
        print(f"| {name} | {native} | {wasm[name]} | {number(wasm[name]) / number(native):.2f} |")


def print_size() -> None:
    build(*LIBRARIES)
    print("| library | size | with gzip |")
    print("| --- | ---: | ---: |")
    for target, name in LIBRARIES.items():
        content = (ROOT / "build/library" / target / "prefix" / name).read_bytes()
        sizes = (f"{len(each) / 2**20:.2f} MiB" for each in (content, gzip.compress(content)))
        print(f"| `{Path(name).name}` | {' | '.join(sizes)} |")


if __name__ == "__main__":
    {"speed": print_speed, "size": print_size}[sys.argv[1]]()
