# One image for every service and the CLI, with etcd and etcdutl for drills and nats-server for `serve standalone`.
#
# In a fresh clone, with a network:
#   docker build -f deploy/Dockerfile -t etcdward .
# After scripts/setup on Linux, with no network and a Node base as the only image:
#   docker build -f deploy/Dockerfile -t etcdward --build-arg NODE_IMAGE=localhost/node:24 .
#
# NODE_IMAGE   Node 24.5 or later, with /bin/sh and coreutils
# ETCD_IMAGE   has etcd and etcdutl in /usr/local/bin
# NATS_IMAGE   has nats-server in /usr/local/bin
#
# Once NODE_IMAGE is named, no image is pulled that is not named too: the other two then default to `checkout`,
# the programs that scripts/setup provided. A dist folder is used as it is; without one, the sources are built.
ARG NODE_IMAGE
ARG PROGRAMS=${NODE_IMAGE:+checkout}
ARG ETCD_IMAGE=${PROGRAMS:-gcr.io/etcd-development/etcd:v3.6.7}
ARG NATS_IMAGE=${PROGRAMS:-docker.io/library/nats:2.11-alpine}

FROM ${NODE_IMAGE:-docker.io/library/node:24-slim} AS base
USER 0
# The slim image has no certificate authorities outside Node, and pnpm and nats-server are not Node programs.
RUN roots=/etc/ssl/certs/ca-certificates.crt; [ -s $roots ] || \
    { mkdir -p ${roots%/*} && node -p 'tls.rootCertificates.join("\n")' >$roots; }

FROM base AS checkout
ARG ETCD_IMAGE
ARG NATS_IMAGE
# The pattern may match nothing, but COPY needs one source that exists.
COPY LICENSE .tool[s]/imag[e]/* /usr/local/bin/
RUN if [ "$ETCD_IMAGE" = checkout -o "$NATS_IMAGE" = checkout ] && [ ! -x /usr/local/bin/etcd ]; then \
      echo "Run scripts/setup on Linux first, or name ETCD_IMAGE and NATS_IMAGE as well as NODE_IMAGE." >&2; exit 1; \
    fi

FROM ${ETCD_IMAGE} AS etcd
FROM ${NATS_IMAGE} AS nats

FROM base AS build
WORKDIR /src
COPY . .
RUN [ -e dist/etcdward.js ] || { node scripts/prepare.js && rm -r dist/contracts; }
RUN mkdir /out && cp -R LICENSE package.json dist /out && cp deploy/entrypoint.sh /out/etcdward && \
    chmod -R a+rX /out && chmod 755 /out/etcdward

FROM base AS trimmed
RUN cd /usr/local && rm -rf include share/doc share/man lib/node_modules /opt/yarn* \
      bin/npm bin/npx bin/corepack bin/yarn bin/yarnpkg bin/docker-entrypoint.sh && \
    ln -s /opt/etcdward/etcdward bin/etcdward && \
    echo 'etcdward:x:65532:65532::/nonexistent:/bin/false' >>/etc/passwd && echo 'etcdward:x:65532:' >>/etc/group

# Starts afresh, since files that a later layer deletes would still be downloaded.
FROM scratch
COPY --from=trimmed / /
COPY --from=etcd /usr/local/bin/etcd /usr/local/bin/etcdutl /usr/local/bin/
COPY --from=nats /usr/local/bin/nats-server /usr/local/bin/
COPY --from=build /out /opt/etcdward
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
# A new volume takes this folder's owner, and a uid that is given no group runs in group 0.
RUN mkdir -p /var/lib/etcdward && chown 65532:0 /var/lib/etcdward && chmod 770 /var/lib/etcdward
USER 65532:65532
# A program built for another platform fails here, and not in the first drill.
RUN export NODE_DISABLE_COMPILE_CACHE=1 && etcdward --version && etcd --version && etcdutl version && nats-server --version
LABEL org.opencontainers.image.title=etcdward org.opencontainers.image.licenses=Apache-2.0
ENTRYPOINT ["etcdward"]
CMD ["--help"]
