"""Plays a seeded script on the console."""

from factory import DEPTH, EVENTS, FACES, assignments, shifted, words

PROPERTIES = (
    *("block", "size", "root", "share", "stored", "stored.water", "capacity", "fill", "flow"),
    *("efficiency", "total", "budget", "load", "priority", "facing", "enabled", "north"),
)
BAD_WORDS = ("", "", "-1", "1.2345", "1e3", "zzzzzz", "99999999999999999999", "=", "(", "é")
NAMES = ("a", "b", "c-1", "d_2")


class ScriptWriter:
    def __init__(self, run, factory):
        """`run` performs a line, and gives its answer."""
        self.run = run
        self.factory = factory
        self.random = factory.random
        self.choose = factory.random.choice
        self.chance = factory.chance

    def do(self, *parts):
        return self.run(words(*parts)).get("value")

    def edit(self, *parts):
        if self.chance(0.25):
            self.do("preview", parts)
        self.do(parts)

    def build(self):
        for line in self.factory.construction():
            self.do(line)

    def play(self, rounds):
        weights = {
            self.step: 10,
            self.look: 8,
            self.set: 8,
            self.transfer: 3,
            self.scale: 1,
            self.replace_blocks: 3,
            self.place: 4,
            self.place_over: 1,
            self.copy_and_paste: 2,
            self.exchange_blueprint: 1,
            self.undo_and_redo: 3,
            self.add_trigger: 3,
            self.remove_trigger: 1,
            self.unload: 2,
            self.set_option: 0.5,
            self.watch: 1,
            self.mistype: 4,
        }
        for action in self.random.choices(list(weights), list(weights.values()), k=rounds):
            action()

    def survey(self):
        for position in self.factory.machines:
            self.do("inspect", position)
        for line in ("networks 20", "trigger list", "blueprint list", "chunk list", "audit"):
            self.do(line)
        self.do("hash")

    def step(self):
        self.do("tick step", self.choose(("", "", 2, 3, 7, 20, 45, 130, 130, 1300)))
        self.look()
        self.do("hash")

    def look(self):
        factory = self.factory
        self.do("why", factory.machine())
        self.do(
            self.choose(
                (
                    ("inspect", factory.block()),
                    ("inspect", shifted(factory.origin, y=-1)),
                    ("get", factory.block(), self.choose(PROPERTIES)),
                    ("expect", factory.machine(), "efficiency 1", self.choose(("", 0.5))),
                    ("network", factory.conduit()),
                    ("network", factory.conduit(), self.choose(("second", "minute", "hour"))),
                    ("networks", self.choose(("", 1, 3))),
                    ("history", factory.block()),
                    "audit",
                )
            )
        )

    def set(self):
        self.do("set", self.factory.change())

    def transfer(self):
        position = self.choose((self.factory.conduit(), self.factory.block()))
        for _ in range(self.random.randint(1, 3)):
            extras = self.choose(("", "", "", "simulate", "energy", "water simulate"))
            self.do(self.choose(("insert", "extract")), position, self.factory.amount(), extras)

    def scale(self):
        self.do("scale", self.factory.machine_type(), self.choose((0, 0.001, 0.37, 0.5, 1)))

    def typed(self, name):
        return (name, assignments(self.factory.settings(name)))

    def replace_blocks(self):
        factory = self.factory
        what = "air" if self.chance(0.35) else self.typed(factory.any_type())
        if self.chance(0.7):
            self.edit("setblock", factory.block(), what)
        else:
            self.edit("fill", corner := factory.spot(), factory.near(corner, 2), what)

    def place(self):
        factory = self.factory
        shape = self.choose(("", "large", "line", "box", "hollow", "route"))
        start = shifted(factory.spot(), y=-1)
        if shape == "":
            self.edit("place", factory.spot(), self.typed(factory.any_type()))
        elif shape == "large":
            name = factory.machine_type(large=True)
            tiles = ("box", shifted(start, -5, -6, -5)) if self.chance(0.3) else ()
            self.edit("place", tiles, shifted(start, y=-1), name, f"facing={self.choose(FACES)}")
        elif shape == "route":
            self.edit("place route", factory.block(), factory.block(), factory.conduit_type())
        else:
            end = shifted(factory.near(start, 4), y=-self.random.randint(0, 2))
            self.edit("place", shape, start, end, self.typed(factory.any_type()))

    def place_over(self):
        """It never meets a block of its own type, which the tour `changing` records instead."""
        factory = self.factory
        position, name = factory.block(), factory.any_type()
        if self.do("get", position, "block") not in (name, None):
            self.edit("place", position, self.typed(name), "replace")
        plot = factory.empty_plot()
        box = (plot, shifted(plot, 3, 2, 2))
        self.do("fill", box, factory.machine_type())
        what = self.choose(("air", factory.conduit_type()))
        self.edit("place", self.choose(("line", "box", "hollow")), box, what, "replace")

    def copy_and_paste(self):
        factory = self.factory
        name, plot = self.choose(NAMES), factory.empty_plot()
        whole = (shifted(factory.origin, z=-1), shifted(factory.origin, factory.length, 3, DEPTH))
        self.do("copy", whole if self.chance(0.15) else (factory.block(), factory.block()), name)
        if self.chance(0.3):
            self.do("place line", plot, shifted(plot, 3, 0, 3), "stone")
        turn = self.choose(("", "rotate 90", "rotate 180", "rotate 270"))
        self.edit("paste", name, plot, turn, self.choose(("", "mirror x", "mirror z")))
        self.do("inspect", shifted(plot, self.random.randint(0, 2), 0, self.random.randint(0, 2)))

    def exchange_blueprint(self):
        name, corner = self.choose(NAMES), self.factory.block()
        self.do("copy", corner, self.factory.near(corner, 2), name)
        if text := self.do("blueprint export", name):
            self.do("blueprint import twin", text if self.chance(0.8) else text[:-8])
        self.edit("paste twin", self.factory.empty_plot())
        self.do("blueprint remove", self.choose(NAMES))
        self.do("blueprint list")

    def undo_and_redo(self):
        for command in ["undo"] * self.random.randint(1, 3) + ["redo"] * self.random.randint(0, 3):
            self.edit(command)
        self.do("hash")

    def add_trigger(self):
        self.do("trigger add", f"t{self.random.randrange(12)}", self.factory.trigger())

    def remove_trigger(self):
        self.do("trigger list")
        self.do("trigger remove", f"t{self.random.randrange(12)}")

    def unload(self):
        chunk = self.factory.chunk()
        pinned = [(each["x"], each["z"]) for each in self.do("chunk list") if each["pinned"]]
        self.do("chunk unpin", chunk if self.chance(0.8) else "all")
        for action in self.random.sample((self.step, self.set, self.undo_and_redo, self.look), 2):
            action()
        kept = {(each["x"], each["z"]) for each in self.do("chunk list") if each["pinned"]}
        for each in pinned:
            if each not in kept:
                self.do("chunk pin", each)

    def set_option(self):
        option = self.choose(("keep_loaded", "backends_only"))
        self.do("world option", option, self.choose(("true", "false")))

    def watch(self):
        """A network's watch spans no step, in which the computer's speed can sway it."""
        conduit = self.factory.conduit()
        self.do("unwatch")
        self.do("watch network", conduit)
        self.do("setblock", shifted(conduit, x=1), "air")
        self.do("undo")
        self.do("unwatch")
        self.do("watch block", self.factory.machine())
        self.do("watch", self.random.sample(EVENTS, self.choose((0, 0, 5))))

    def mistype(self):
        factory = self.factory
        line = self.choose(
            (
                ("setblock", factory.spot(), self.typed(factory.machine_type())),
                ("place line", factory.spot(), factory.spot(), factory.conduit_type()),
                ("set", factory.change()),
                ("get", factory.block(), "stored"),
                ("insert", factory.block(), 5, "energy"),
                ("scale", factory.machine_type(), 0.5),
                ("copy", factory.spot(), factory.spot(), "a"),
                ("paste absent", factory.spot(), "rotate 90 mirror x"),
                ("trigger add typo", factory.trigger()),
                ("network", factory.conduit(), "second"),
                ("chunk pin", factory.chunk()),
                ("rollback nobody 1h", factory.spot(), 5),
            )
        )
        parts = words(line).split()
        parts[self.random.randrange(1, len(parts))] = self.choose(BAD_WORDS)
        self.do(parts)
