#!/usr/bin/env bash
# The installed SDK, moved elsewhere, serves a game through find_package and through pkg-config.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix "$scratch/first" --component sdk
mv first prefix
if grep -rIlF -e "$checkout" -e "$build" -e "$scratch" prefix; then
  fail "these installed files name a folder of this machine"
fi
shows_only_its_api prefix
[[ $(readelf --dynamic "$(find prefix -name libearshot.so)") == *NODELETE* ]] || fail "dlclose() would unload it"

strictly=(-Iprefix/include -Wall -Wextra -Wpedantic -Werror -fsyntax-only)
"$CC" -std=c99 "${strictly[@]}" -x c - <<<'#include <earshot/earshot.h>'
"$CXX" -std=c++11 "${strictly[@]}" -x c++ - <<<'#include <earshot/earshot.h>'

quietly cmake -S game -B found -G Ninja -DROUTE=find_package -DCMAKE_PREFIX_PATH="$scratch/prefix"
quietly cmake --build found
plays_with_both found

# This game also has an ENet of its own at work, and a function by each name that the SDK uses inside.
use_pkg_config "$scratch/prefix"
defined_in "$build"/lib/libearshot_{sdk,proto}.a | grep -v '^earshot_' | traps >namesakes.c
grep -qw lookup_start namesakes.c || fail "the SDK's inner names were not found"
build_with_pkg_config crowded namesakes.c game/own_enet.c -lenet -rdynamic
plays_with_both crowded

# A fork of ENet in the game takes the place of the system's, and has other structs.
nm --undefined-only "$build/lib/libearshot_sdk.a" | grep -oE '\benet_\w+' | grep -v linked_version | traps >fork.c
echo 'unsigned enet_linked_version(void) { return 0x020408; }' >>fork.c
build_with_pkg_config forked fork.c
for game in forked/game forked/game_static; do
  # shellcheck disable=SC2016 # the inner shell expands them
  plays sh -c '"$0" 127.0.0.1 "$1" | grep "own ENet is not 1.3"' "$game"
done
