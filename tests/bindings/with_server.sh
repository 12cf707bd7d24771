#!/usr/bin/env bash
# Runs a command with the port of a fresh server as its last argument. Usage: with_server.sh SERVER COMMAND...
set -euo pipefail
log=$(mktemp)
"$1" "$(dirname "$0")/world.json" --port 0 --http-port 0 --seconds 300 --drain-seconds 0 2>"$log" &
server=$!
trap 'kill $server; wait; cat "$log" >&2; rm "$log"' EXIT

until [[ $(<"$log") =~ UDP\ port\ ([0-9]+), ]]; do
  kill -0 $server
  sleep 0.05
done
"${@:2}" "${BASH_REMATCH[1]}"
