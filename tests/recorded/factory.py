"""A random factory, and random places, types and settings that suit it."""

import tomllib

FACES = ("east", "west", "up", "down", "south", "north")
# The resource of each row of conduits. Machines stand between the rows, and touch both.
ROWS = ("energy", "energy", "water", "steam", "energy")
DEPTH = 2 * len(ROWS)
EVENTS = (
    *("block_placed", "block_broken", "area_changed", "networks_merged", "network_split"),
    *("shortage_begun", "shortage_ended", "storage_full", "storage_empty", "budget_spent"),
    *("chunk_loaded", "chunk_unloaded", "trigger_failed"),
)


def words(*parts):
    """Joins words, numbers and positions into a line."""
    texts = (words(*part) if isinstance(part, tuple | list) else str(part) for part in parts)
    return " ".join(text for text in texts if text)


def assignments(settings):
    return [f"{name}={value}" for name, value in settings.items()]


def shifted(position, x=0, y=0, z=0):
    return (position[0] + x, position[1] + y, position[2] + z)


def resources_of(block):
    if "conduit" in block:
        return {block["conduit"]["resource"]}
    return {name for use in ("consumes", "produces", "stores") for name in block.get(use, ())}


def can_feed_itself(block):
    return "produces" in block and block["produces"].keys() <= block.get("consumes", {}).keys()


class Factory:
    def __init__(self, random, pack):
        self.random = random
        self.types = tomllib.loads(pack)["blocks"]
        # It starts just before a corner of chunks, and so lies in several.
        x, z = (16 * random.randint(-3, 3) - random.randint(1, 7) for _ in range(2))
        self.origin = (x, random.choice((0, 0, -1, 15, 64)), z)
        self.length = random.randint(9, 20)
        self.machines = []
        self.conduits = []
        self.plots = 0

    def chance(self, probability):
        return self.random.random() < probability

    def conduit_type(self, resource="energy"):
        conduits = {name: block for name, block in self.types.items() if "conduit" in block}
        return self.random.choice([n for n, b in conduits.items() if resource in resources_of(b)])

    def machine_type(self, resources=ROWS, large=False):
        weights = {
            name: len(resources_of(block)) ** 2
            for name, block in self.types.items()
            if resources_of(block) <= set(resources)
            and ("size" in block) == large
            and "conduit" not in block
            and not can_feed_itself(block)
        }
        return self.random.choices(list(weights), list(weights.values()))[0]

    def any_type(self):
        conduit = self.conduit_type(self.random.choice(ROWS))
        return self.random.choice((conduit, conduit, self.machine_type(), "stone"))

    def amount(self):
        return f"{self.random.randint(0, 10 ** self.random.randint(2, 6)) / 1000:.3f}"

    def machine(self):
        return self.random.choice(self.machines)

    def conduit(self):
        return self.random.choice(self.conduits)

    def block(self):
        return self.machine() if self.chance(0.65) else self.conduit()

    def spot(self):
        pick = self.random.randint
        return shifted(self.origin, pick(-1, self.length), pick(-1, 1), pick(-1, DEPTH - 1))

    def near(self, position, reach=3):
        pick = self.random.randint
        return shifted(position, pick(-reach, reach), -pick(0, 1), pick(-reach, reach))

    def empty_plot(self):
        """Gives a corner above all that is built, where a paste meets no block of its own type."""
        self.plots += 1
        return shifted(self.spot(), y=12 * self.plots)

    def chunk(self):
        x, _, z = self.spot()
        return (x >> 4, z >> 4)

    def machine_setting(self):
        choose = self.random.choice
        return choose(
            (
                ("load", choose((0, 0.001, 0.333, 0.5, 1.25, 2, 3.7, 11))),
                ("priority", self.random.randint(-2, 3)),
                ("budget", self.amount() if self.chance(0.85) else "none"),
                ("stored", self.amount()),
                ("enabled", choose(("true", "true", "false"))),
                ("facing", choose(FACES)),
                (choose(FACES), choose(("both", "in", "out", "off"))),
                (choose(("north", "south")), choose(("both", "in", "out", "off"))),
            )
        )

    def conduit_setting(self):
        choose = self.random.choice
        return choose(
            (
                ("stored", self.amount()),
                ("enabled", choose(("true", "false"))),
                (choose(FACES), choose(("both", "off"))),
                (choose(("east", "west")), choose(("both", "off"))),
            )
        )

    def change(self):
        """Gives a position, a property and a value."""
        if self.chance(0.7):
            return (self.machine(), *self.machine_setting())
        return (self.conduit(), *self.conduit_setting())

    def settings(self, name):
        """Gives settings with which a block of the type can be placed."""
        block = self.types[name]
        if not block or self.chance(0.45):
            return {}
        draw = self.conduit_setting if "conduit" in block else self.machine_setting
        settings = dict(draw() for _ in range(self.random.randint(1, 2)))
        if len(block.get("consumes", ())) + len(block.get("produces", ())) != 1:
            settings.pop("budget", None)
        if settings.pop("stored", None) is not None:
            for resource, store in block.get("stores", {}).items():
                settings[f"stored.{resource}"] = round(store["capacity"] * self.random.random(), 3)
        return settings

    def condition(self):
        choose = self.random.choice
        order = choose(("<", "<=", ">", ">="))
        comparison = choose(
            (
                (self.conduit(), "fill", order, choose((0.1, 0.5, 0.9))),
                (self.conduit(), choose(("stored", "share", "size")), order, self.amount()),
                (self.machine(), "efficiency", order, choose((0.25, 0.999))),
                (self.machine(), choose(("total", "stored", "flow")), order, self.amount()),
                (self.machine(), "enabled", choose(("=", "==", "!=")), "true"),
                (self.spot(), "block", choose(("=", "!=")), "air"),
            )
        )
        if self.chance(0.75):
            return words(comparison)
        joint = choose(("and", "or", "and not", "or not"))
        return words(comparison, joint, f"({self.condition()})")

    def trigger(self):
        command = self.random.choice(
            (
                ("set", self.change()),
                ("set", self.change()),
                ("setblock", self.spot(), self.any_type()),
                ("place", self.spot(), self.any_type()),
                ("fill", corner := self.spot(), self.near(corner, 1), self.conduit_type()),
                ("setblock", shifted(self.spot(), x=200), "stone"),
                (self.random.choice(("insert", "extract")), self.block(), self.amount()),
                ("paste", "absent", self.spot()),
                ("say", "it has fired"),
            )
        )
        return words(
            ("when", self.condition()),
            ("for", self.random.randint(2, 30)) if self.chance(0.4) else (),
            ("until", self.condition()) if self.chance(0.3) else (),
            ("do", command) if self.chance(0.85) else (),
        )

    def construction(self):
        """Yields the commands that build it."""
        for row, resource in enumerate(ROWS):
            yield from self.row_of_conduits(2 * row, resource)
            yield from self.row_of_machines(2 * row + 1, ROWS[row : row + 2])
        for x in self.random.sample(range(self.length), self.random.randint(0, 2)):
            yield words("setblock", shifted(self.origin, x, 0, 1), self.conduit_type())
        if self.chance(0.5):
            ends = (shifted(self.origin, x=-1), shifted(self.origin, x=-1, z=DEPTH - 2))
            yield words("place line", ends, self.conduit_type())
        yield from self.large_machines()
        yield from self.transformer()

    def row_of_conduits(self, z, resource):
        start = shifted(self.origin, z=z)
        self.conduits += [shifted(start, x) for x in range(self.length)]
        for x in sorted([0, *self.random.sample(range(self.length), self.random.randint(0, 2))]):
            ends = (shifted(start, x), shifted(start, self.length - 1))
            yield words("fill", ends, self.conduit_type(resource))

    def row_of_machines(self, z, resources):
        for x in self.random.sample(range(self.length), self.random.randint(3, 6)):
            self.machines.append(shifted(self.origin, x, 0, z))
            name = self.machine_type(resources)
            yield words("setblock", self.machines[-1], name, assignments(self.settings(name)))

    def large_machines(self):
        for x in range(0, self.length - 2, 5):
            name = self.machine_type(large=True)
            facing = self.random.choice(("north", "south", "east", "west"))
            depth = self.types[name]["size"][0 if facing in ("east", "west") else 2]
            self.machines.append(shifted(self.origin, x, 0, -1))
            yield words("place", shifted(self.origin, x, 0, -depth), name, f"facing={facing}")

    def transformer(self):
        """It stands above the random edits, so that its output never leads back to its input."""
        riser = shifted(self.origin, self.random.randrange(self.length), 1, 2)
        sides = [f"{face}=off" for face in ("east", "west", "south", "north")]
        yield words("setblock", riser, self.conduit_type())
        yield words("setblock", shifted(riser, y=1), "transformer down=in up=out", sides)
        yield words("setblock", shifted(riser, y=2), self.machine_type(["energy"]))
