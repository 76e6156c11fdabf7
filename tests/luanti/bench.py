"""Runs the same base under plain technic and on Busbar, and prints a table for each size."""

import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

from worlds import World

ROWS = [
    ("steps missed after a dig", "dig", "missed_steps", "{:.0f}"),
    ("the dig itself, ms", "dig", "dig_ms", "{:.2f}"),
    ("the step after it, ms outside the callbacks", "dig", "outside_ms", "{:.2f}"),
    ("a step, ms", "enough", "step_ms", "{:.1f}"),
    ("of that outside the callbacks, ms", "enough", "outside_ms", "{:.2f}"),
    ("a step at 65%, ms", "short", "step_ms", "{:.1f}"),
    ("of that outside the callbacks, ms", "short", "outside_ms", "{:.2f}"),
    ("items with enough power", "enough", "items", "{:,.0f}"),
    ("items at 65%", "short", "items", "{:,.0f}"),
]


def measure(cables, bridged):
    with tempfile.TemporaryDirectory() as home:
        world = World(home)
        world.add_technic()
        world.enable_bridge(bridged)
        settings = {"test.cables": cables, "server_unload_unused_data_timeout": 3600}
        log = world.run("technic_bench", settings=settings, timeout_seconds=900)
    found = re.search(r"test: result (.*)", log)
    if not found:
        sys.exit(log)
    return json.loads(found[1])


def main():
    if not os.environ.get("BUSBAR_TECHNIC"):
        print("Skipped: BUSBAR_TECHNIC names no checkout of mt-mods/technic.")
        return
    for cables, rounds in ((20_000, 1), (2_000, 5)):
        # The two servers run at once, so that both meet the same load.
        with ThreadPoolExecutor(2) as pool:
            pairs = [list(pool.map(measure, [cables] * 2, [False, True])) for _ in range(rounds)]
        size = "{cables:,.0f} cables, {machines:,.0f} machines".format_map(pairs[0][0])
        print(f"| {size} | technic | on Busbar |\n| --- | --- | --- |")
        for label, part, key, form in ROWS:
            cells = [form.format(mean(pair[i][part][key] for pair in pairs)) for i in (0, 1)]
            print(f"| {label} | {' | '.join(cells)} |")
        print(f"\nThe load average was {os.getloadavg()[0]:.1f}.\n", flush=True)


if __name__ == "__main__":
    main()
