"""Reads and writes the tables that stand between markers in docs/performance.md."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/performance.md"
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


def marked(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)


def write_table(name: str, table: str) -> None:
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(marked(name).sub(lambda _: f"\n{table}\n", page, count=1), encoding="utf-8")


def rows_of(name: str) -> list[dict[str, str]]:
    lines = marked(name).findall(PAGE.read_text(encoding="utf-8"))[0].strip().splitlines()
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[2:]]


def number(cell: str) -> float:
    """A time counts in seconds."""
    figure, _, unit = cell.partition(" ")
    return float(figure) * (SECONDS[unit] if unit else 1)
