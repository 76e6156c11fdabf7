# The demo, for this machine alone: docker compose --file docker/compose.yaml up --build
name: busbar

services:
  busbar:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Take --no-tokens out before you publish the ports on another address.
    command: [serve, --bind, 0.0.0.0, --no-tokens, --demo]
    ports:
      - 127.0.0.1:7420:7420
      - 127.0.0.1:7421:7421
    volumes:
      - data:/var/lib/busbar/data
    # For the console, by `docker compose attach busbar`.
    stdin_open: true
    tty: true
    restart: unless-stopped
    stop_grace_period: 5m
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
