# Any Debian or Ubuntu that has the libraries: Debian 12, Ubuntu 24.04, or later.
ARG BASE=debian:12-slim

# The service `dns` of docker-compose.yml. It passes each question on to Docker, and caches nothing,
# because a container that restarts can get a new address. Docker hands a name that it does not know
# back over loopback, where --auth-server refuses it at once. Otherwise, looking up a bot that is down
# would take 20 s.
FROM ${BASE} AS dns
RUN apt-get update \
    && apt-get install -y --no-install-recommends dnsmasq-base \
    && rm -rf /var/lib/apt/lists/*
USER nobody
ENTRYPOINT ["dnsmasq", "--keep-in-foreground", "--cache-size=0", "--auth-server=dns,lo", \
    "--pid-file=", "--log-facility=-"]

FROM ${BASE} AS build
WORKDIR /source
COPY scripts/packages scripts/
RUN scripts/packages install build deb
COPY . .
RUN make deb

FROM ${BASE}
COPY --from=build /source/build/*.deb /tmp/
# curl is for health checks. A new volume takes its owner from /data.
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/*.deb ca-certificates curl tini \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home kings \
    && install -d -o kings -g kings /data
USER 10001
WORKDIR /data
# Process 1 ignores signals that it has no handler for, and inherits every orphan, so tini takes that
# place. With -s it also works under `docker run --init`.
ENTRYPOINT ["tini", "-s", "--", "kings"]
CMD ["--help"]
