# `docker compose up` plays the bots of roster.csv, live on http://127.0.0.1:8000.
# docs/deployment.md says how to add a team.
#
# All bots are on one network, on which Docker lets no container reach another. Only the host can
# reach them, so the referee uses the host's network. Docker tells a container's name only to others
# on its network, so the service `dns` sits there and looks up the bots for the referee.

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m}

x-build: &build
  context: .
  args:
    BASE: ${KINGS_BASE:-debian:12-slim}

x-team: &team
  <<: *confined
  networks: [bots]
  dns: [127.0.0.1] # or else older engines would carry its look-ups to the outside
  cpus: 1
  mem_limit: 512m
  memswap_limit: 512m
  pids_limit: 256
  read_only: true
  tmpfs: ["/tmp:size=64m,mode=1777,exec"] # some runtimes unpack libraries there
  init: true # most programs ignore SIGTERM as process 1
  restart: on-failure

x-shipped: &shipped
  <<: *team
  build: *build

x-referee: &referee
  <<: *confined
  build: *build
  network_mode: host
  dns: ["${KINGS_SUBNET:-10.253.53}.2"]
  dns_search: ["."] # not the host's domains, where a bot's name may be some other machine's
  volumes:
    - data:/data
    - locks:/tmp # so that a second referee keeps off bots in play
    - ./roster.csv:/etc/kings/roster.csv:ro,z

services:
  reference:
    <<: *shipped
    command: bot reference --host 0.0.0.0 --port 8080
  random:
    <<: *shipped
    command: bot random --host 0.0.0.0 --port 8080
  flood:
    <<: *shipped
    command: bot flood --host 0.0.0.0 --port 8080
  forager:
    <<: *shipped
    command: bot forager --host 0.0.0.0 --port 8080
  learner:
    <<: *shipped
    command: bot learner --host 0.0.0.0 --port 8080
  search:
    <<: *shipped
    command: bot search --host 0.0.0.0 --port 8080
  neural:
    <<: *shipped
    command: bot neural --host 0.0.0.0 --port 8080
  sparring:
    <<: *shipped
    command: bot sparring --host 0.0.0.0 --port 8080

  # A team's entry: a folder with a Dockerfile, such as `kings init` writes.
  starter:
    <<: *team
    build:
      <<: *build
      context: bots/starters/python

  tournament:
    <<: *referee
    command: run --roster /etc/kings/roster.csv --resume ${KINGS_OPTIONS:-}
    # A team need not be listed here: its games are put off until it answers.
    depends_on: [dns, reference, random, flood, forager, learner, search, neural, sparring]

  # For `docker compose run --rm referee COMMAND`. It is a service of its own so that it waits for no
  # bot, and because Compose 1 cannot `run` a service on the host's network while that is up.
  referee:
    <<: *referee
    scale: 0
    depends_on: [dns]

  # For `docker compose up host`: an event that teams enter from their browsers; see docs/hosting.md.
  # With a published port in place of the host's network, it would print links that lead nowhere, and
  # would not know that port for its own.
  host:
    <<: *confined
    profiles: [host]
    build: *build
    network_mode: host
    # An option may not be empty, so a lone comma stands for no networks.
    command: >-
      host --host ${KINGS_LISTEN:-0.0.0.0} --port ${KINGS_PORT:-8000} --allow "${KINGS_ALLOW:-,}"
      ${KINGS_HOST_OPTIONS:-}
    volumes: ["data:/data", "locks:/tmp"]
    restart: on-failure

  dns:
    <<: *confined
    build:
      <<: *build
      target: dns
    dns: [127.0.0.1] # itself, for names that are no container's; see the Dockerfile
    networks:
      bots: {}
      dns: {ipv4_address: "${KINGS_SUBNET:-10.253.53}.2"}
    restart: on-failure

  page:
    <<: *confined
    build: *build
    command: serve --create --host 0.0.0.0 --port 8000
    networks: [page]
    ports: ["127.0.0.1:${KINGS_PORT:-8000}:8000"]
    volumes: ["data:/data"]
    restart: on-failure

networks:
  bots:
    internal: true # no route to the outside
    driver_opts: {com.docker.network.bridge.enable_icc: "false"}
  dns: # gives that service an address that is known beforehand
    internal: true
    ipam:
      config: [{subnet: "${KINGS_SUBNET:-10.253.53}.0/29"}]
  page: {}

volumes:
  data: {}
  locks: {}
