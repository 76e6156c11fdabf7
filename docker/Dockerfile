# From the repository's root: docker build --file docker/Dockerfile --tag busbar .
FROM debian:12-slim AS build
WORKDIR /src
# A layer of its own, so that a change of the source does not install the packages again.
COPY scripts/install-packages scripts/
RUN scripts/install-packages build deb
COPY . .
RUN scripts/package deb

FROM debian:12-slim
RUN --mount=from=build,source=/src/build/release,target=/release \
    apt-get update \
    && apt-get install --yes --no-install-recommends /release/busbar_*.deb curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/busbar busbar \
    && install --directory --owner busbar --group busbar /var/lib/busbar/data

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# `serve` and `check` use the folder `data` in it by default.
WORKDIR /var/lib/busbar
VOLUME /var/lib/busbar/data
# They go with the container, so a backup into them is refused.
ENV BUSBAR_VOLATILE_FOLDERS=/tmp:/var/tmp
EXPOSE 7420 7421
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7421/healthz"]
ENTRYPOINT ["busbar"]
CMD ["serve", "--bind", "0.0.0.0"]
