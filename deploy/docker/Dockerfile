# From the project's root: docker build -f deploy/docker/Dockerfile -t earshot .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY tools/setup.sh tools/
RUN ["bash", "-c", "source tools/setup.sh && install_missing \"${BUILD_PACKAGES[@]}\" file"]
COPY . .
RUN ["deploy/package", "-DEARSHOT_TESTS=OFF"]

FROM ${BASE}
COPY --from=build /src/build/packages/earshot_*.deb /tmp/
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/earshot_*.deb \
 && rm -rf /tmp/earshot_*.deb /var/lib/apt/lists/* /var/cache/apt/* \
 && useradd --uid 7460 --user-group --no-create-home --shell /usr/sbin/nologin earshot \
 && install -d -o earshot -g earshot /var/cache/earshot

# A number, so that Kubernetes can tell that it is not root.
USER 7460:7460
ENV EARSHOT_CACHE_DIR=/var/cache/earshot EARSHOT_LISTEN=0.0.0.0
EXPOSE 7460/udp 7460/tcp
HEALTHCHECK --interval=10s --timeout=3s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/${EARSHOT_HTTP_PORT:-${EARSHOT_PORT:-7460}} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.. 200' <&3"]
ENTRYPOINT ["earshot-server"]
