#!/bin/sh
# The Linux archive's `etcdward`. It runs from wherever the archive was unpacked, also through a link.
root=$(readlink -f "$0")
root=${root%/bin/*}
# Last on PATH, so that the operator's own etcdutl, which matches their etcd, comes first.
export PATH="$PATH:$root/bin"
# Its OpenSSL would look for a configuration at a path of the machine that built it.
export OPENSSL_CONF="${OPENSSL_CONF-/dev/null}"
# glibc would keep a snapshot's freed buffers, in a pool for each thread, for as long as a service runs.
if [ "${1-}" = serve ]; then
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX-1}" MALLOC_MMAP_THRESHOLD_="${MALLOC_MMAP_THRESHOLD_-131072}"
fi
exec "$root/libexec/node" "$root/dist/etcdward.js" "$@"
