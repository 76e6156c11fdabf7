"""Usage: PORT PASSWORD COMMAND...; prints the replies that python3-rcon gets, as JSON."""

import json
import sys

from rcon.source import Client  # type: ignore[import]

port, password, *commands = sys.argv[1:]
with Client("127.0.0.1", int(port), passwd=password) as client:
    print(json.dumps([client.run(command) for command in commands]))
