"""A client that knows only the released schema, and so ignores the fields added since."""

import json
import socket

from google.protobuf import descriptor_pb2, json_format, message_factory
from recordings import DATA, masked

SCHEMA = descriptor_pb2.FileDescriptorSet.FromString((DATA / "protocol.desc").read_bytes())
MESSAGES = message_factory.GetMessages(SCHEMA.file)


def plain(fields):
    """Turns lists of properties and JSON text into objects, to which a server may add keys."""
    for key in fields.keys() & {"properties", "arguments"}:
        fields[key] = {each["name"]: each.get("value", "") for each in fields[key]}
    if "json" in fields:
        fields["json"] = json.loads(fields["json"], object_hook=masked)
    # A chunk's machines come in another order in each run.
    if "machines" in fields:
        fields["machines"].sort(key=lambda machine: sorted(machine["position"].items()))
    return masked(fields)


class Client:
    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port)) as connection:
            self.stream = connection.makefile("rwb")
        self.events = []
        self.chat = []

    def send(self, fields):
        message = json_format.ParseDict(fields, MESSAGES["busbar.v1.ClientMessage"]())
        payload = message.SerializeToString()
        self.stream.write(len(payload).to_bytes(4, "big") + payload)
        self.stream.flush()

    def read(self, size):
        data = self.stream.read(size)
        if len(data) < size:
            raise EOFError("the server closed the connection without a reason")
        return data

    def await_answer(self):
        """Gives the next welcome, reply or disconnect, and keeps the events and chat before it."""
        while True:
            payload = self.read(int.from_bytes(self.read(4), "big"))
            message = MESSAGES["busbar.v1.ServerMessage"].FromString(payload)
            kind = message.WhichOneof("message")
            if kind not in ("welcome", "reply", "disconnect", "events", "chat"):
                continue
            fields = json_format.MessageToDict(message, preserving_proto_field_name=True)
            fields = json.loads(json.dumps(fields), object_hook=plain)
            if kind == "events":
                self.events += fields["events"].get("events", [])
            elif kind == "chat":
                self.chat.append(fields["chat"])
            else:
                return fields

    def take_heard(self):
        heard = {"events": self.events, "chat": self.chat}
        self.events, self.chat = [], []
        return heard
