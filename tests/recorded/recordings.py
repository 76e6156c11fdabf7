"""The stored recordings. README.md describes their format."""

import json
import lzma
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
GROUPS = ("scripts", "scenarios", "tours", "clients", "saves")
# These hold the time of day, a random secret, or the number of the release.
VARYING_KEYS = {"time", "unix_seconds", "token", "server"}


def masked(fields):
    """Hides the values of one object that differ from run to run."""
    varying = VARYING_KEYS | {"id"} if "token" in fields else VARYING_KEYS
    return fields | dict.fromkeys(fields.keys() & varying, "*")


def load(group):
    """Gives each recording of a group as its setup and its steps."""
    recordings = []
    with lzma.open(DATA / f"{group}.jsonl.xz", "rt", encoding="utf-8") as lines:
        for entry in map(json.loads, lines):
            if "name" in entry:
                recordings.append((entry, []))
            else:
                recordings[-1][1].append(entry)
    return recordings


def store(group, recordings):
    with lzma.open(DATA / f"{group}.jsonl.xz", "wt", encoding="utf-8") as lines:
        for setup, steps in recordings:
            for entry in (setup, *steps):
                print(json.dumps(entry, separators=(",", ":")), file=lines)
