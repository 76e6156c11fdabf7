"""Seeded scripts: those of tests/recorded, with the edits and properties that came after them."""

from factory import FACES, Factory, shifted
from script_writer import ScriptWriter

# More types for tests/recorded/sources/odd_pack.toml, which ends in its table of blocks.
ODD_ADDITIONS = """
pole = { conduit = { resource = "energy", buffer = 0.3, rate = 9.1, reach = 9, covers = 2 } }
substation = { conduit = { resource = "energy", buffer = 0, rate = 31, reach = 18, covers = 5 } }
pylon = { conduit = { resource = "energy", buffer = 1.7, rate = 4.3, reach = 64 } }
vent = { consumes = { water = 2.1 }, surplus = true }
"""
POLES = ("pole", "substation", "pylon")


class LaterFactory(Factory):
    def __init__(self, random, pack):
        super().__init__(random, pack)
        self.poles = []

    def conduit_setting(self):
        if self.chance(0.3):
            return (self.random.choice(FACES), self.random.choice(("in", "out")))
        return super().conduit_setting()


class LaterWriter(ScriptWriter):
    def play(self, rounds):
        later = (self.raise_pole, self.link, self.move, self.drive, self.drive)
        for _ in range(rounds):
            super().play(1)
            self.choose(later)()

    def exchange_blueprint(self):
        """The library has no blueprint strings."""
        self.do("paste", self.choose(("a", "b")), self.factory.empty_plot())

    def raise_pole(self):
        factory = self.factory
        factory.poles.append(self.choose((factory.spot(), shifted(factory.conduit(), y=1))))
        self.do("setblock", factory.poles[-1], self.choose(POLES))
        self.link()

    def link(self):
        if len(self.factory.poles) < 2:
            return self.raise_pole()
        ends = self.random.sample(self.factory.poles, 2)
        self.edit("link" if self.chance(0.8) else "unlink", ends)
        self.do("network", ends[0])

    def move(self):
        factory = self.factory
        corner = self.choose((factory.block(), *factory.poles[-1:]))
        low, high = shifted(corner, -2, 0, -1), shifted(corner, 1, 1, 2)
        self.edit("move", low, high, shifted(low, self.random.randint(-3, 3), self.choose((0, -5))))
        self.step()
        if self.chance(0.7):
            self.do("undo")

    def drive(self):
        for _ in range(4):
            machine = self.factory.machine()
            properties = self.do("inspect", machine) or {}
            names = ("capacity", "charge_rate", "discharge_rate")
            name = self.choose(names) if "charge_rate" in properties else "pace"
            self.do("set", machine, name, self.factory.amount() if self.chance(0.9) else "none")
