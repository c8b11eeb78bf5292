# For an event that runs each entry in a container. curl is for health checks.
ARG BASE=debian:12-slim
FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl gcc libc6-dev make pkg-config libmicrohttpd-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --chown=nobody:nogroup . /bot
RUN make --always-make -C /bot
USER nobody
ENV HOST=0.0.0.0 PORT=8080
EXPOSE 8080
CMD ["/bot/start"]
