#!/usr/bin/env bash
# With private copies built in, the SDK needs neither library, and calls nothing of a game's own ENet or libsodium.
# It needs their sources, and so is run by hand. Usage: private_copies.sh ENET_SOURCE SODIUM_SOURCE
enet=$(realpath "$1") sodium=$(realpath "$2")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake -S "$checkout" -B private -G Ninja -DEARSHOT_SDK_ONLY=ON -DEARSHOT_WERROR=ON \
  -DEARSHOT_ENET_SOURCE="$enet" -DEARSHOT_SODIUM_SOURCE="$sodium"
quietly cmake --build private
quietly cmake --install private --prefix "$scratch/prefix"
shows_only_its_api prefix
use_pkg_config "$scratch/prefix"
[[ ! "$(needs private/lib/libearshot.so) ${static[*]}" =~ enet|sodium ]] || fail "it still needs one of the two"

defined_in private/lib/libearshot_enet.a private/sodium/lib/libsodium.a | traps >namesakes.c
build_with_pkg_config forked namesakes.c -rdynamic
plays_with_both forked
build_with_pkg_config crowded game/own_enet.c -lenet
plays_with_both crowded

# And the other way about: the SDK was built for the system's ENet, and the game has this release compiled in.
quietly cmake --install "$build" --prefix "$scratch/system" --component sdk
use_pkg_config "$scratch/system"
build_with_pkg_config replaced game/own_enet.c -I"$enet/include" -DHAS_SOCKLEN_T -w "$enet"/*.c
plays_with_both replaced
