#!/bin/sh
# The image's `etcdward`. As process 1 it stays behind as a small init: Node reaps only its own children,
# and the kernel drops a signal to process 1 that arrives before its handler is set.

# glibc would keep a snapshot's freed buffers, in a pool for each thread, for as long as a service runs.
if [ "${1-}" = serve ]; then
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX-1}" MALLOC_MMAP_THRESHOLD_="${MALLOC_MMAP_THRESHOLD_-131072}"
fi
# Without a home to keep it in, stateDir is /var/lib/etcdward, which the image provides.
[ -w "${HOME-}" ] || export XDG_STATE_HOME="${XDG_STATE_HOME-/var/lib}"
set -- node /opt/etcdward/dist/etcdward.js "$@"
[ $$ = 1 ] || exec "$@"

child= interrupted=
forward() {
  interrupted=1
  if [ -n "$child" ]; then kill -s "$1" "$child" 2>/dev/null; else exit 143; fi
}
trap 'forward TERM' TERM
trap 'forward HUP' HUP
# A terminal sends Ctrl-C to the child as well, and a second one means "do not clean up".
if [ -t 0 ]; then trap 'interrupted=1' INT; else trap 'forward INT' INT; fi

# A background command would otherwise read /dev/null.
exec 3<&0
"$@" <&3 3<&- &
child=$!
# `wait` reaps orphans too. It returns early for each signal.
while :; do
  interrupted=
  wait "$child"
  status=$?
  [ -n "$interrupted" ] && [ "$status" -gt 128 ] || exit "$status"
done
