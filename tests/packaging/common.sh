# shellcheck shell=bash
# What these tests share. Each works in a scratch folder outside the checkout, with a copy of game/ in it.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
build=$(realpath "${EARSHOT_BUILD:-$checkout/build}")
CC=${CC:-cc} CXX=${CXX:-c++}
server=
scratch=$(mktemp -d)
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT
cp -r "$here/game" "$scratch"
cd "$scratch"

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >quiet.log 2>&1 || fail "$* $(printf '\n' && cat quiet.log)"
}

# plays COMMAND...: it succeeds against a fresh server, whose port is added as its last argument.
plays() {
  : >server.log
  "$build/bin/earshot-server" "$here/../python/yard.json" --port 0 --http-port 0 --seconds 200 \
    --drain-seconds 0 2>server.log &
  server=$!
  until grep -q ready server.log; do
    kill -0 "$server" || fail "$(cat server.log)"
    sleep 0.02
  done
  quietly timeout 120 "$@" "$(sed -n 's/.*UDP port \([0-9]*\).*/\1/p' server.log)"
  kill "$server"
  wait "$server"
  server=
  echo "played: $*"
}

# defined_in FILE [NM_OPTION...]: the symbols that it offers to others
defined_in() {
  nm --defined-only --extern-only "$@" | awk 'NF == 3 {print $3}' | sort -u
}

# declared_in INCLUDE_FOLDER [HEADER]: the public functions, as a compiler sees them
declared_in() {
  "$CC" -I"$1" -E -x c - <<<"#include <earshot/${2:-earshot.h}>" | grep -oE '\bearshot_[a-z0-9_]+\(' | tr -d '(' | sort -u
}

# shows_only_its_api PREFIX
shows_only_its_api() {
  diff <(declared_in "$1/include") <(defined_in "$(find "$1" -name libearshot.so)" --dynamic)
  diff <(declared_in "$1/include") <(defined_in "$(find "$1" -name libearshot.a)")
}

# Turns names into a C file that defines each as a function which must never be called.
traps() {
  sed 's/.*/void &(void) { __builtin_trap(); }/'
}

# use_pkg_config PREFIX: sets the compiler's flags for each of the two libraries
# shellcheck disable=SC2034 # the tests use them
use_pkg_config() {
  PKG_CONFIG_PATH=$(dirname "$(find "$1" -name earshot.pc)")
  export PKG_CONFIG_PATH
  read -ra shared <<<"$(pkg-config --cflags --libs earshot) -Wl,-rpath,$(pkg-config --variable=libdir earshot)"
  read -ra static <<<"-l:libearshot.a -Wl,--as-needed $(pkg-config --static --cflags --libs earshot)"
}

needs() {
  readelf --dynamic "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'
}

# plays_with_both FOLDER: where game and game_static have been built
plays_with_both() {
  [[ $(needs "$1/game") == *libearshot.so.0* ]] || fail "$1/game does not use the shared library by its SONAME"
  [[ $(needs "$1/game_static") != *earshot* ]] || fail "$1/game_static uses the shared library"
  plays "$1/game" localhost
  plays "$1/game_static" 127.0.0.1
}

# build_with_pkg_config FOLDER [SOURCE_OR_FLAG...]
build_with_pkg_config() {
  mkdir "$1"
  "$CC" game/main.c game/play.c "${@:2}" "${shared[@]}" -o "$1/game"
  "$CC" game/main.c game/play.c "${@:2}" "${static[@]}" -o "$1/game_static"
}
