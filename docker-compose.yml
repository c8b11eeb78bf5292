# `docker compose up` plays the bots of roster.csv, live on http://127.0.0.1:8000.
# docs/deployment.md says how to add a team.

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m}

x-kings: &kings
  <<: *confined
  build:
    context: .
    args:
      BASE: ${KINGS_BASE:-debian:12-slim}

x-bot: &bot
  <<: *confined
  networks: [arena]
  cpus: 1
  mem_limit: 512m
  memswap_limit: 512m
  pids_limit: 256
  restart: on-failure
  healthcheck:
    # Some bots clear their board on a ping, so this one pings only until the first answer.
    # Its mark outlives a restart, which may come in the middle of the event.
    test: >-
      test -e /tmp/answered ||
      { curl -fsS --noproxy '*' -m 2 -o /dev/null http://127.0.0.1:8080/ping && touch /tmp/answered; }
    interval: 3s
    timeout: 3s
    retries: 40

x-team: &team
  <<: *bot
  init: true # most programs ignore SIGTERM as process 1

services:
  reference:
    <<: [*kings, *bot]
    command: bot reference --host 0.0.0.0 --port 8080
  random:
    <<: [*kings, *bot]
    command: bot random --host 0.0.0.0 --port 8080
  flood:
    <<: [*kings, *bot]
    command: bot flood --host 0.0.0.0 --port 8080
  forager:
    <<: [*kings, *bot]
    command: bot forager --host 0.0.0.0 --port 8080
  learner:
    <<: [*kings, *bot]
    command: bot learner --host 0.0.0.0 --port 8080
  search:
    <<: [*kings, *bot]
    command: bot search --host 0.0.0.0 --port 8080
  sparring:
    <<: [*kings, *bot]
    command: bot sparring --host 0.0.0.0 --port 8080

  # A team's entry: a folder with a Dockerfile, such as `kings init` writes.
  starter:
    <<: *team
    build:
      context: bots/starters/python
      args:
        BASE: ${KINGS_BASE:-debian:12-slim}

  referee:
    <<: *kings
    # A team need not be listed in depends_on. The referee puts its games off until it answers, and
    # then for --warm-up, which is the health check's interval plus its timeout.
    command: run --roster /etc/kings/roster.csv --resume --warm-up 6 ${KINGS_OPTIONS:-}
    depends_on:
      reference: &healthy {condition: service_healthy}
      random: *healthy
      flood: *healthy
      forager: *healthy
      learner: *healthy
      search: *healthy
      sparring: *healthy
      starter: *healthy
    networks: [arena]
    volumes:
      - data:/data
      - locks:/tmp # so that a second referee, from `docker compose run`, keeps off bots in play
      - ./roster.csv:/etc/kings/roster.csv:ro,z

  page:
    <<: *kings
    command: serve --create --host 0.0.0.0 --port 8000
    networks: [page]
    ports: ["127.0.0.1:${KINGS_PORT:-8000}:8000"]
    volumes: ["data:/data"]
    restart: on-failure

networks:
  arena:
    internal: true # no route to the outside
  page: {}

volumes:
  data: {}
  locks: {}
