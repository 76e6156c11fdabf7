"""A game that leaves its power grid to Busbar.

A player empties a battery item into a battery block, smelts some ore with it, and takes the rest
back. The game keeps the item and the ore; Busbar keeps the blocks at 0 100 0 to 2 100 0.

    protoc -Iproto --python_out=build proto/busbar/v1/*.proto
    PYTHONPATH=build python3 client-test/example/furnace.py
"""

import argparse
import os
import socket
import sys

from busbar.v1.protocol_pb2 import (
    ClientMessage,
    Edit,
    EditResult,
    Edits,
    Event,
    Hello,
    Join,
    Property,
    Reply,
    Request,
    ServerMessage,
    Subscribe,
    View,
)
from busbar.v1.world_pb2 import ChunkPosition, Position

FE = 1000  # Amounts are counts of thousandths.
FE_PER_INGOT = 200
BATTERY, WIRE, FURNACE = (Position(x=x, y=100, z=0) for x in range(3))


class BusbarError(Exception):
    pass


class Busbar:
    """A connection that makes one request at a time."""

    def __init__(self, host: str, port: int, name: str, token: str) -> None:
        self.stream = socket.create_connection((host, port)).makefile("rwb")
        self.number = 0
        self.events: list[Event] = []
        self.send(ClientMessage(hello=Hello(version=1, name=name, token=token)))

    def send(self, message: ClientMessage) -> None:
        payload = message.SerializeToString()
        self.stream.write(len(payload).to_bytes(4, "big") + payload)
        self.stream.flush()

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        if len(data) < size:
            raise BusbarError("the server closed the connection")
        return data

    def receive(self) -> ServerMessage:
        message = ServerMessage.FromString(self.read(int.from_bytes(self.read(4), "big")))
        if message.HasField("disconnect"):
            raise BusbarError(message.disconnect.message)
        self.events += message.events.events
        return message

    def call(self, request: Request) -> Reply:
        self.number += 1
        request.number = self.number
        self.send(ClientMessage(request=request))
        while (reply := self.receive().reply).number != self.number:
            pass
        if reply.HasField("error"):
            raise BusbarError(reply.error.message)
        return reply

    def edit(self, edit: Edit) -> EditResult:
        result = self.call(Request(edits=Edits(edits=[edit]))).edits.results[0]
        if result.HasField("error"):
            raise BusbarError(result.error.message)
        return result

    def next_event(self) -> Event:
        while not self.events:
            self.receive()
        return self.events.pop(0)


def build(busbar: Busbar) -> None:
    busbar.call(Request(join=Join()))
    # Machines run only in loaded chunks, and a view keeps its chunks loaded.
    busbar.call(Request(view=View(centre=ChunkPosition(x=0, z=0))))
    idle = [Property(name="budget", value="0")]
    busbar.edit(Edit(position=FURNACE, place=Edit.Place(type="furnace", properties=idle)))
    busbar.edit(Edit(position=WIRE, place=Edit.Place(type="wire")))
    busbar.edit(Edit(position=BATTERY, place=Edit.Place(type="battery")))
    done = Subscribe.Filter(names=["budget_spent"], block=FURNACE)
    busbar.call(Request(subscribe=Subscribe(filters=[done])))


def transfer(busbar: Busbar, amount: int, *, into_block: bool) -> int:
    """Tells how much moved. A block passes only its rate in a tick, so it can take several."""
    left = amount
    while left > 0:
        asked = Edit.Transfer(amount=left)
        edit = Edit(insert=asked) if into_block else Edit(extract=asked)
        edit.position.CopyFrom(BATTERY)
        moved = busbar.edit(edit).moved
        if moved == 0:
            break
        left -= moved
    return amount - left


def smelt(busbar: Busbar) -> None:
    """The furnace takes exactly its budget, as fast as the grid allows, and then idles."""
    busbar.edit(Edit(position=FURNACE, set=Property(name="budget", value=str(FE_PER_INGOT))))
    busbar.next_event()


def play(busbar: Busbar) -> None:
    item_capacity = item_charge = 1000 * FE
    build(busbar)
    item_charge -= transfer(busbar, item_charge, into_block=True)
    print(f"The item is emptied into the block, and holds {item_charge / FE:g} FE.")
    for ingot in (1, 2, 3):
        smelt(busbar)
        print(f"Ingot {ingot} is done.")
    item_charge += transfer(busbar, item_capacity - item_charge, into_block=False)
    print(f"The item takes the rest back, and holds {item_charge / FE:g} FE.")
    for position in (BATTERY, WIRE, FURNACE):
        busbar.edit(Edit(position=position, remove=Edit.Remove()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Smelts three ingots on a Busbar server.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7420)
    parser.add_argument("--name", default="game", help="of a backend, whose token is BUSBAR_TOKEN")
    flags = parser.parse_args()
    try:
        play(Busbar(flags.host, flags.port, flags.name, os.environ.get("BUSBAR_TOKEN", "")))
    except (BusbarError, OSError) as error:
        sys.exit(f"furnace.py: {error}")
