"""Runs benchmarks, and puts each one's table between its markers in docs/performance.md."""

import subprocess
import sys

import matplotlib.pyplot as plt
from tables import ROOT, number, rows_of, write_table
from targets import verdicts

PORTS = str(ROOT / "tests/bench/ports.py")
COMMANDS = {
    "grid": ["tick_bench", "grid"],
    "paces": ["tick_bench", "paces"],
    "library": ["library_bench"],
    "poles": ["tick_bench", "poles"],
    "chain": ["tick_bench", "chain"],
    "networks": ["tick_bench", "networks"],
    "players": ["server_bench", "players"],
    "one-grid": ["server_bench", "one-grid"],
    "sizing": ["server_bench", "sizing"],
    "large-world": ["server_bench", "large-world"],
    "durable": ["server_bench", "durable"],
    "backend": ["server_bench", "backend"],
    "worlds": ["server_bench", "worlds"],
    "idle": ["server_bench", "idle"],
    "abuse": ["server_bench", "abuse"],
    "line": ["server_bench", "line"],
    "move": ["server_bench", "move"],
    "topology": ["topology_bench", "edits"],
    "building": ["building_bench"],
    "wasm": [sys.executable, PORTS, "speed"],
    "library-size": [sys.executable, PORTS, "size"],
    "panning": [str(ROOT / "tests/bench/panning")],
}


def run(name: str) -> None:
    program, *arguments = COMMANDS[name]
    table = subprocess.check_output([ROOT / "build/release/bench" / program, *arguments], text=True)
    print(table, flush=True)
    write_table(name, table)


def plot_topology() -> None:
    rows = rows_of("topology")
    figure, sides = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for side, column in zip(sides, ["mean edit", "moving"], strict=True):
        for shape in dict.fromkeys(row["shape"] for row in rows):
            points = [row for row in rows if row["shape"] == shape]
            wires = [int(row["wires"]) for row in points]
            side.loglog(wires, [number(row[column]) for row in points], "o-", label=shape)
        side.set(
            title="Busbar" if column == "mean edit" else "the stronger baseline", xlabel="wires"
        )
        side.grid(alpha=0.3)
    sides[0].set_ylabel("seconds an edit")
    sides[0].legend(fontsize="small", ncols=2)
    figure.savefig(ROOT / "docs/performance-topology.png", dpi=90)


def plot_sizing() -> None:
    (full,) = rows_of("players")
    rows = [full, *(row for row in rows_of("sizing") if row["conduits"] == full["conduits"])]
    rows.sort(key=lambda row: int(row["bots"]))
    bots = [int(row["bots"]) for row in rows]
    figure, (times, cores) = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    for column in ["mean tick", "p99 tick", "p99 reply"]:
        times.semilogy(bots, [1000 * number(row[column]) for row in rows], "o-", label=column)
    times.axhline(50, color="grey", linestyle=":", label="one tick")
    for column in ["server's cores", "bots' cores"]:
        cores.plot(bots, [float(row[column]) for row in rows], "o-", label=column)
    cores.set_ylim(bottom=0)
    for side, unit in [(times, "ms"), (cores, "cores busy")]:
        side.set(xlabel="bots", ylabel=unit)
        side.grid(alpha=0.3)
        side.legend(fontsize="small")
    figure.savefig(ROOT / "docs/performance-sizing.png", dpi=90)


def main() -> None:
    names = sys.argv[1:] or list(COMMANDS)
    if not set(names) <= set(COMMANDS):
        sys.exit(f"the tables are: {', '.join(COMMANDS)}")
    for name in names:
        run(name)
    write_table("targets", verdicts())
    if "topology" in names:
        plot_topology()
    if {"players", "sizing"} & set(names):
        plot_sizing()


if __name__ == "__main__":
    main()
