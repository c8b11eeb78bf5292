# Any Debian or Ubuntu that has the libraries: Debian 12, Ubuntu 24.04, or later.
ARG BASE=debian:12-slim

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
    && apt-get install -y --no-install-recommends /tmp/*.deb ca-certificates curl \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home kings \
    && install -d -o kings -g kings /data
USER 10001
WORKDIR /data
ENTRYPOINT ["kings"]
CMD ["--help"]
