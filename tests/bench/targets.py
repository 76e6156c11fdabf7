"""What the benchmarks should show, and whether their tables show it."""

from dataclasses import dataclass

from tables import number, rows_of


@dataclass(frozen=True)
class Target:
    name: str
    table: str
    column: str
    bound: str
    at_least: bool = False
    row: str | None = None  # Its first cell. Without one, the worst row counts.

    def verdict(self) -> str:
        rows = rows_of(self.table)
        cells = [row[self.column] for row in rows if self.row in (None, next(iter(row.values())))]
        worst = (min if self.at_least else max)(cells, key=number)
        margin = number(worst) - number(self.bound)
        met = margin >= 0 if self.at_least else margin <= 0
        bound = f"at {'least' if self.at_least else 'most'} {self.bound}"
        return f"| {self.name} | {bound} | {worst} | {'met' if met else '**missed**'} |\n"


# A run's first and last tick are not on the second, so a steady 20 can read as a little less.
FULL_SPEED = "19.95"

TARGETS = [
    Target(
        "[One grid](#one-large-grid): an edit among 10^6 machines, against 10^4",
        "grid",
        "ratio",
        "5",
    ),
    *(
        Target(
            f"[Every share changes](#when-every-share-changes): {size} machines, against a loop",
            "paces",
            f"ratio at {size}",
            "5",
        )
        for size in ("10^4", "10^5", "10^6")
    ),
    Target(
        "[Poles](#a-base-of-poles): an edit among 10^6 machines, against 10^4",
        "poles",
        "ratio",
        "5",
    ),
    Target(
        "[Cutting a chain](#cutting-a-chain-of-pylons) of 10^6 pylons, against wires",
        "chain",
        "ratio",
        "10",
    ),
    Target(
        "[Cutting a line](#cutting-a-long-line) of 10^6 wires, against 10^4",
        "line",
        "against 10,000 wires",
        "3",
    ),
    *(
        Target(f"[A game](#a-game-that-drives) changes {row}", "library", "ratio", bound, row=row)
        for row, bound in [
            ("every pace, in a shortage", "10"),
            ("every pace, with power to spare", "10"),
            ("1% of the paces, with power to spare", "1"),
        ]
    ),
    Target(
        "[A backend](#a-backend-that-drives) that drives 10^4 machines: ticks a second",
        "backend",
        "ticks a second",
        "20",
        at_least=True,
        row="10000",
    ),
    Target("[The worst edit](#topology) of the topology", "topology", "worst edit", "1 ms"),
    Target(
        "[5,000 players](#players): ticks a second",
        "players",
        "ticks a second",
        FULL_SPEED,
        at_least=True,
    ),
    Target("5,000 players: p99 tick", "players", "p99 tick", "25 ms"),
    Target("5,000 players: p99 reply", "players", "p99 reply", "100 ms"),
    Target(
        "[10,000 players](#sizing): ticks a second",
        "sizing",
        "ticks a second",
        FULL_SPEED,
        at_least=True,
        row="10000",
    ),
    Target(
        "[2,500 players on one grid](#players-on-one-grid): ticks a second",
        "one-grid",
        "ticks a second",
        FULL_SPEED,
        at_least=True,
    ),
    Target("[Abuse](#abuse): ticks a second", "abuse", "ticks a second", FULL_SPEED, at_least=True),
    Target("Abuse: p99 reply, against a quiet world", "abuse", "against a quiet world", "2"),
    Target("[Opening](#the-large-world) the large world", "large-world", "opening", "2.67 s"),
    Target(
        "[Panning](#panning-in-the-browser) over 20,000 blocks, against the first release",
        "panning",
        "against the row above",
        "0.1",
        row="this one, at 6 pixels a block",
    ),
    Target(
        "Panning over 200,000 blocks, against 20,000",
        "panning",
        "against the row above",
        "2",
        row="this one, at 2 pixels a block",
    ),
]


def verdicts() -> str:
    header = "| figure | target | worst measured | verdict |\n| --- | ---: | ---: | --- |\n"
    return header + "".join(target.verdict() for target in TARGETS)
