# The etcd of compose.cluster.yaml: one member, with neither TLS nor a password.
FROM debian:12-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends etcd-server etcd-client \
    && rm -rf /var/lib/apt/lists/* \
    && chown etcd:etcd /var/lib/etcd

USER etcd
VOLUME /var/lib/etcd
HEALTHCHECK --interval=5s CMD ["etcdctl", "endpoint", "health"]
ENTRYPOINT ["etcd", "--data-dir=/var/lib/etcd/data"]
