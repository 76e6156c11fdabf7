"""Replays the recordings on a busbar binary, and fails if it answers otherwise."""

import argparse
import itertools
import json
import sys
from pathlib import Path

import program
import recordings

# A server may add keys anywhere below these. In other Protobuf messages a key that appears is a
# released field that has left its default.
OPEN_KEYS = ("answer", "events", "properties", "json")
OUTPUT_KEYS = ("answer", "events", "received", "exit_status")
SHOWN_PER_RECORDING = 3
FLOW_EVENTS = ("shortage_begun", "shortage_ended", "storage_full", "storage_empty", "budget_spent")


def amount_of(total):
    return int(total.get("high", 0)) * 10**18 + int(total.get("low", 0))


def meaning_of(value, key=None):
    """Leaves out what the protocol leaves open, so that equal meanings compare as equal."""
    if isinstance(value, list):
        items = [meaning_of(item) for item in value]
        return in_one_order(items) if key == "events" else items
    if not isinstance(value, dict):
        return value
    if key in ("total", "stored", "budget", "pool") and "rate" in value:
        # A level may be given from any tick on its line.
        rate = amount_of(value["rate"])
        start = amount_of(value.get("amount", {})) - rate * int(value.get("tick", 0))
        return {"at_tick_0": start, "rate": rate}
    return {name: meaning_of(item, name) for name, item in value.items()}


def in_one_order(events):
    """Sorts the events that the flows of one tick raised, which come in no set order."""

    def flow_tick(event):
        return event.get("tick") if event.get("name") in FLOW_EVENTS else None

    ordered = []
    for tick, run in itertools.groupby(events, flow_tick):
        group = list(run)
        if tick is not None:
            group.sort(key=lambda event: json.dumps(event, sort_keys=True))
        ordered += group
    return ordered


def differences(recorded, actual, path=()):
    """Yields the path of each value that is not as recorded."""
    if type(recorded) is not type(actual):
        yield path
    elif isinstance(recorded, dict):
        is_open = any(key in OPEN_KEYS for key in path)
        for key in recorded if is_open else recorded | actual:
            if key in recorded and key in actual:
                yield from differences(recorded[key], actual[key], (*path, key))
            else:
                yield (*path, key)
    elif isinstance(recorded, list) and len(recorded) == len(actual):
        for index, pair in enumerate(zip(recorded, actual, strict=True)):
            yield from differences(*pair, (*path, index))
    elif recorded != actual:
        yield path


def report(name, line, recorded, actual, paths):
    def output_of(step):
        return json.dumps({key: step[key] for key in OUTPUT_KEYS if key in step})

    asked = {key: value for key, value in recorded.items() if key not in OUTPUT_KEYS}
    print(f"{name}:{line}: {asked.get('command') or json.dumps(asked)}")
    print("  differs at:", ", ".join(".".join(map(str, path)) for path in paths[:5]))
    print("  recorded:  ", output_of(recorded))
    print("  actual:    ", output_of(actual), flush=True)


def replay(busbar, setup, steps, shown):
    """Puts the actual step in the place of each that differs, and tells how many did."""
    count = 0
    with program.start(busbar, setup) as running:
        for index, recorded in enumerate(steps):
            actual = running.perform(recorded)
            # Most steps are the same to the letter, which is much quicker to tell.
            if repr(recorded) == repr(actual):
                continue
            if paths := list(differences(meaning_of(recorded), meaning_of(actual))):
                steps[index] = actual
                count += 1
                if count <= shown:
                    report(setup["name"], index + 1, recorded, actual, paths)
    return count


def check(busbar, group, accept):
    """Tells whether all of a group's recordings hold."""
    stored = recordings.load(group)
    shown = sys.maxsize if accept else SHOWN_PER_RECORDING
    differing = sum(replay(busbar, setup, steps, shown) for setup, steps in stored)
    total = sum(len(steps) for _, steps in stored)
    print(f"{group}: {differing} of {total} steps differ, in {len(stored)} recordings")
    if accept and differing:
        recordings.store(group, stored)
    return differing == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("busbar", type=Path)
    parser.add_argument("groups", nargs="*", default=recordings.GROUPS, help="all by default")
    parser.add_argument("--accept", action="store_true", help="store the answers that differ")
    flags = parser.parse_args()
    held = [check(flags.busbar, group, flags.accept) for group in flags.groups]
    sys.exit(0 if all(held) else 1)
