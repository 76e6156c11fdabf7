"""Plays seeded requests of several clients, one request at a time."""

from factory import EVENTS, shifted, words
from script_writer import NAMES, PROPERTIES

ROLES = {"sam": "spectator", "bea": "builder", "bob": "builder", "game": "backend", "ada": "admin"}
SHAPES = ("SHAPE_BOX", "SHAPE_HOLLOW_BOX", "SHAPE_LINE", "SHAPE_ROUTE")
PREVIEWED_EDITS = {"place", "remove", "paste", "undo", "redo", "rollback"}
# The server lets a connection say ten lines before the time of day matters.
MAX_SAYS = 5


def point(position):
    return dict(zip("xyz", position, strict=True))


def column(chunk):
    return dict(zip("xz", chunk, strict=True))


def edit_at(position, **edit):
    return {"position": point(position), **edit}


class Player:
    def __init__(self, perform, factory, name):
        self.perform = perform
        self.factory = factory
        self.random = factory.random
        self.choose = factory.random.choice
        self.chance = factory.chance
        self.name = name
        self.is_trusted = ROLES[name] in ("backend", "admin")
        # The first numbers are left for entering again, below any request that is sent again.
        self.number = 10
        self.sent_edits = []
        self.says = 0

    def send(self, message, **options):
        return self.perform({"client": self.name, "send": message, **options})["received"]

    def ask(self, **request):
        self.number += 1
        return self.send({"request": {"number": self.number, **request}})["reply"]

    def listen(self):
        """A request that waits in the world's queue is answered after all earlier events."""
        self.number += 1
        self.send({"request": {"number": self.number, "triggers": {}}}, listen=True)

    def connect(self, with_token):
        hello = {"version": 1, "name": self.name, "client_id": "AQIDBA=="}
        self.send({"hello": hello}, **({"token_of": self.name} if with_token else {}))
        view = {"centre": column(self.factory.chunk()), "radius": 1}
        entry = ({"ping": {}}, {"triggers": {}}, {"join": {}}, {"view": view})
        for number, request in enumerate(entry, 1):
            self.send({"request": {"number": number, **request}})

    def acting_for(self):
        acts = self.chance(0.35 if self.is_trusted else 0.03)
        return {"player": self.choose(("bea", "Bob", "steve"))} if acts else {}

    def edit(self, *edits, **fields):
        if self.chance(0.35 if edits[0].keys() & PREVIEWED_EDITS else 0.03):
            self.ask(preview={"edit": edits[0], **fields})
        if self.chance(0.1):
            fields["seen"] = self.number
        request = {"edits": list(edits), **fields}
        self.ask(edits=request)
        self.sent_edits.append({"number": self.number, "edits": request})

    def send_edits_again(self):
        for request in self.sent_edits[-6:]:
            self.send({"request": request})

    def act(self):
        weights = {
            self.build: 14,
            self.copy_and_paste: 2,
            self.exchange_blueprint: 1,
            self.use_allowance: 1,
            self.roll_back: 1,
            self.query: 7,
            self.move_view: 1,
            self.subscribe: 1,
            self.say: 0.5,
            self.command: 4 if ROLES[self.name] == "admin" else 0.3,
            self.blunder: 3,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()

    def place(self, name, **fields):
        settings = self.factory.settings(name).items()
        properties = [{"name": key, "value": str(value)} for key, value in settings]
        return {"type": name, "properties": properties, **fields}

    def any_edit(self):
        factory = self.factory
        spot = factory.spot()
        area = {"shape": self.choose(SHAPES), "to": point(factory.near(spot))}
        position, name, value = factory.change()
        transfer = {"amount": self.random.randint(0, 90_000), "simulate": self.chance(0.2)}
        trigger = f"t{self.random.randrange(5)}"
        choices = (
            (3, edit_at(spot, place=self.place(factory.any_type()))),
            (1, edit_at(shifted(spot, y=-3), place=self.place(factory.machine_type(large=True)))),
            (3, edit_at(shifted(spot, y=-1), place=self.place(factory.conduit_type(), area=area))),
            (1, edit_at(factory.block(), place={"type": "stone", "replace": True})),
            (1, edit_at(shifted(spot, x=self.choose((24, 300))), place={"type": "stone"})),
            (1, edit_at(factory.block(), remove={})),
            (1, edit_at(spot, remove={"area": area})),
            (5, edit_at(position, set={"name": name, "value": str(value)})),
            (2, edit_at(factory.block(), insert=transfer)),
            (1, edit_at(factory.conduit(), extract=transfer)),
            (1, {"scale": {"type": factory.machine_type(), "factor": self.choose((0, 370, 1000))}}),
            (3, {"undo": {}}),
            (2, {"redo": {}}),
            (4, {"add_trigger": {"name": trigger, "text": factory.trigger()}}),
            (1, {"remove_trigger": {"name": trigger}}),
        )
        weights, edits = zip(*choices, strict=True)
        return self.random.choices(edits, weights)[0]

    def build(self):
        edits = [self.any_edit() for _ in range(self.choose((1, 1, 2, 4)))]
        self.edit(*edits, **self.acting_for())

    def paste(self, name, **fields):
        mirror = self.choose(("MIRROR_NONE", "MIRROR_X", "MIRROR_Z"))
        paste = {"name": name, "quarter_turns": self.random.randrange(4), "mirror": mirror}
        plot = self.factory.empty_plot()
        if self.chance(0.3):
            line = {"shape": "SHAPE_LINE", "to": point(shifted(plot, 2, 0, 2))}
            self.edit(edit_at(plot, place={"type": "stone", "area": line}), **fields)
        self.edit(edit_at(plot, paste=paste | {"replace": self.chance(0.5)}), **fields)

    def copy_and_paste(self):
        name, corner, player = self.choose(NAMES), self.factory.machine(), self.acting_for()
        copy = {"to": point(self.factory.near(corner)), "name": name}
        self.edit(edit_at(corner, copy=copy), **player)
        self.paste(self.choose((name, name, "shared", "loaded")), **player)

    def exchange_blueprint(self):
        reply = self.ask(blueprints={"name": self.choose((*NAMES[:2], "shared", "loaded"))})
        for blueprint in reply.get("blueprints", {}).get("blueprints", ()):
            self.edit({"import_blueprint": {"name": "twin", "text": blueprint["text"]}})
            self.paste("twin")
        self.edit({"remove_blueprint": {"name": self.choose((*NAMES, "twin", "shared"))}})
        self.ask(blueprints=self.acting_for())

    def use_allowance(self):
        """Under a low limit, each of these slabs may fit in a tick while all of them do not."""
        plot, side = self.factory.empty_plot(), self.random.randint(2, 7)
        slabs = [
            edit_at(
                shifted(plot, y=y),
                place={"type": "stone", "area": {"to": point(shifted(plot, side, y, side))}},
            )
            for y in range(3)
        ]
        self.edit(*slabs)

    def roll_back(self):
        rollback = {"player": self.choose(("bea", "bob", "steve", "game")), "seconds": 86_400}
        if self.chance(0.6):
            rollback["radius"] = self.random.randint(0, 8)
        self.edit(edit_at(self.factory.spot(), rollback=rollback))

    def query(self):
        factory = self.factory
        block = {"position": point(factory.block() if self.chance(0.9) else (500, 0, 500))}
        step = self.choose(("STEP_SECOND", "STEP_SECOND", "STEP_MINUTE", "STEP_HOUR"))
        queries = (
            {"block": block},
            {"block": block | {"property": self.choose(PROPERTIES)}},
            {"why": {"position": point(factory.machine())}},
            {"why": block},
            {"history": {"position": point(factory.conduit()), "step": step}},
            {"chunk": {"position": column(factory.chunk())}},
            {"changes": block},
            {"blueprints": self.acting_for()},
            {"triggers": self.acting_for()},
        )
        self.ask(**self.choose(queries))

    def command(self):
        lines = (
            *("hash", "audit", "chunk list", "trigger list", "blueprint list", "undo", "watch"),
            *("trigger remove bea/t1", "blueprint export bob/a", "rollback bob 1d"),
            ("get", self.factory.block(), "block"),
            ("set", self.factory.change()),
            ("why", self.factory.machine()),
        )
        self.ask(command={"line": words(self.choose(lines))})

    def move_view(self):
        x, z = self.factory.chunk()
        if self.chance(0.3):
            self.ask(join={"world": self.choose(("", "World", "absent"))})
        away = {"centre": column((x + self.choose((0, 1, 9)), z)), "radius": self.choose((0, 2, 3))}
        self.ask(view=away if self.chance(0.8) else {})
        self.listen()
        self.build()
        self.query()
        self.ask(view={"centre": column((x, z)), "radius": 1})

    def subscribe(self):
        """A network's filter spans no step, in which the computer's speed can sway it."""
        conduit = self.factory.conduit()
        self.ask(subscribe={"filters": [{"network": point(conduit)}]})
        self.edit(edit_at(shifted(conduit, x=1), remove={}))
        self.edit({"undo": {}})
        self.listen()
        self.ask(subscribe={})
        filters = [
            {"names": self.random.sample(EVENTS, self.choose((0, 0, 5)))},
            {"block": point(self.factory.machine())},
        ]
        self.ask(subscribe={"filters": filters})

    def say(self):
        if self.says < MAX_SAYS:
            self.says += 1
            self.listen()
            self.ask(say={"text": self.choose(("hello", "grüße\x1b[2J", "", "x" * 257))})

    def blunder(self):
        spot = shifted(self.factory.spot(), y=-9)
        long_line = {"shape": "SHAPE_LINE", "to": point(shifted(spot, x=1100))}
        edits = (
            {},
            edit_at(spot, place={"type": "zzzzzz"}),
            edit_at((30_000_001, 0, 0), place={"type": "stone"}),
            edit_at(spot, remove={"area": {"to": point(shifted(spot, 900, 900, 900))}}),
            edit_at(spot, paste={"name": "shared", "quarter_turns": 4}),
            edit_at(spot, copy={"to": point(spot), "name": "no good"}),
            edit_at(self.factory.conduit(), extract={"amount": -1}),
            edit_at(self.factory.conduit(), insert={"amount": 1, "resource": "zzzzzz"}),
            edit_at(self.factory.machine(), set={"name": "priority", "value": "1001"}),
            {"scale": {"type": self.factory.machine_type(), "factor": 1001}},
            {"import_blueprint": {"name": "a", "text": "busbar1:AAAA"}},
            {"add_trigger": {"name": "storage_full", "text": "when 0 0 0 block = air"}},
            {"add_trigger": {"name": "far", "text": "when 900 0 0 block = air do say far"}},
        )
        requests = (
            {},
            {"view": {"centre": {}, "radius": 99}},
            {"chunk": {"position": column((99, 99))}},
            {"edits": {"edits": [edit_at(spot, place={"type": "stone", "area": long_line})]}},
            {"subscribe": {"filters": [{"names": ["no good"]}]}},
            {"subscribe": {"filters": [{}] * 65}},
            {"edits": {"edits": [{"undo": {}}], "player": "no good"}},
            {"edits": {"edits": [{"remove_trigger": {"name": "absent"}}] * 9}},
            {"preview": {}},
        )
        if self.chance(0.5):
            self.edit(self.choose(edits))
        else:
            self.ask(**self.choose(requests))


class ClientWriter:
    def __init__(self, perform, console, with_tokens):
        self.perform = perform
        self.console = console
        self.with_tokens = with_tokens
        self.random = console.random
        self.players = [Player(perform, console.factory, name) for name in ROLES]

    def open_world(self):
        factory = self.console.factory
        self.console.build()
        corner = factory.machines[0]
        self.console.do("copy", corner, factory.near(corner), "shared")
        self.console.do("set", corner, "load 1.5")
        self.console.do("copy", corner, factory.near(corner, 1), "loaded")
        self.console.do("chunk unpin all")
        for name, role in ROLES.items():
            self.console.do("account set", name, role)
            if self.with_tokens:
                self.console.do("token create", name)
        for player in self.players:
            player.connect(self.with_tokens)
            player.ask(subscribe={"filters": [{}]})

    def play(self, rounds):
        weights = {self.act: 40, self.step: 4, self.contest: 1, self.reconnect: 1, self.restrict: 1}
        for action in self.random.choices(list(weights), list(weights.values()), k=rounds):
            action()

    def act(self):
        self.random.choices(self.players, (1, 4, 3, 4, 2))[0].act()

    def step(self):
        self.console.do("tick step", self.random.choice((1, 2, 7, 25, 130)))
        # A ping or a refusal could otherwise overtake the news of the tick number.
        for player in self.players:
            player.listen()
        self.console.do("hash")

    def contest(self):
        """One player builds over another's blocks, and then both take their edits back."""
        factory = self.console.factory
        first, second = self.random.sample(self.players[1:], 2)
        plot = factory.empty_plot()
        line = {"shape": "SHAPE_LINE", "to": point(shifted(plot, 4, 1, 2))}
        first.edit(edit_at(plot, place=first.place(factory.conduit_type(), area=line)))
        second.edit(edit_at(plot, place={"type": "stone", "replace": True}))
        for player, edit in ((first, "undo"), (second, "undo"), (first, "redo"), (second, "redo")):
            player.edit({edit: {}})
        first.ask(changes={"position": point(plot)})

    def reconnect(self):
        player = self.random.choice(self.players)
        self.console.do("kick", player.name, "come back")
        self.perform({"client": player.name})
        # By the second of these answers the world has let go of the player's view.
        self.console.do("audit")
        self.console.do("audit")
        player.connect(self.with_tokens)
        player.send_edits_again()
        player.subscribe()

    def restrict(self):
        """Rights are taken away for a while, also from the triggers that are in the world."""
        restriction, relief = self.random.choice(
            (
                ("world option backends_only true", "world option backends_only false"),
                ("account set bea spectator", "account set bea builder"),
                ("account set game builder", "account set game backend"),
            )
        )
        self.console.do(restriction)
        for _ in range(4):
            self.act()
        self.step()
        self.console.do(relief)

    def greet_strangers(self):
        def greet(name, version=1, **options):
            hello = {"version": version, "name": name}
            step = {"client": "stranger", "send": {"hello": hello}, **options}
            if "welcome" in self.perform(step)["received"]:
                # A request without a number makes the server close the connection.
                self.perform({"client": "stranger", "send": {"request": {"ping": {}}}})

        greet("guest")
        greet("guest", version=0)
        greet("no good")
        greet("bea")
        if self.with_tokens:
            greet("ada", token_of="bea")
        for name in ROLES:
            self.console.do("whitelist add", name)
        for line in ("ban guest rude", "pardon guest", "whitelist on", "whitelist off"):
            self.console.do(line)
            greet("guest")
        self.perform({"client": "stranger", "send": {"request": {"number": 1, "ping": {}}}})
