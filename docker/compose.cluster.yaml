# The demo on three nodes, for this machine alone:
# docker compose --file docker/compose.cluster.yaml up --build
name: busbar-cluster

x-service: &service
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-node: &node
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  # The flags that the nodes share. With --no-tokens anyone who reaches a port is a builder.
  entrypoint: [busbar, serve, --bind=0.0.0.0, --no-tokens, --demo, "--etcd=http://etcd:2379"]
  # This also stops the nodes before etcd.
  depends_on:
    etcd: {condition: service_healthy}
  # For the console, by `docker compose --file docker/compose.cluster.yaml attach n0`.
  stdin_open: true
  tty: true
  stop_grace_period: 5m

services:
  # It has no password, so its port is not published.
  etcd:
    <<: *service
    build:
      context: .
      dockerfile: etcd.Dockerfile
    command:
      - --listen-client-urls=http://0.0.0.0:2379
      - --advertise-client-urls=http://etcd:2379
      # Nodes keep rewriting their load, and etcd would keep every version.
      - --auto-compaction-retention=1
    volumes: ["etcd:/var/lib/etcd"]

  # Redirects lead to the public address and URL, so those must match the published ports.
  n0:
    <<: *node
    command:
      - --node=n0
      - --peer-address=n0:7422
      - --public-address=127.0.0.1:7420
      - --public-url=http://127.0.0.1:7421
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:7421:7421"]
    volumes: ["n0:/var/lib/busbar/data"]

  n1:
    <<: *node
    command:
      - --node=n1
      - --peer-address=n1:7422
      - --public-address=127.0.0.1:7430
      - --public-url=http://127.0.0.1:7431
    ports: ["127.0.0.1:7430:7420", "127.0.0.1:7431:7421"]
    volumes: ["n1:/var/lib/busbar/data"]

  n2:
    <<: *node
    command:
      - --node=n2
      - --peer-address=n2:7422
      - --public-address=127.0.0.1:7440
      - --public-url=http://127.0.0.1:7441
    ports: ["127.0.0.1:7440:7420", "127.0.0.1:7441:7421"]
    volumes: ["n2:/var/lib/busbar/data"]

volumes:
  etcd:
  n0:
  n1:
  n2:
