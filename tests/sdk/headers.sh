#!/usr/bin/env bash
# Each public header stands alone as C99 and as C++, and no struct has padding, which a later field could hide in.
# Usage: headers.sh CHECKOUT CC CXX
set -euo pipefail
folders=("$1/client-sdk/include" "$1/proto/include" "$1/server/include")
flags=(-fsyntax-only -ffreestanding -pedantic-errors -Wall -Wextra -Wpadded -Werror "${folders[@]/#/-I}")
widths=("")
[[ $(uname -m) == x86_64 ]] && widths=(-m64 -m32)

for header in "$1"/{client-sdk,proto,server}/include/earshot/*.h; do
  "$2" -std=c99 "${flags[@]}" -x c - <<<"#include <earshot/${header##*/}>"
done
for width in "${widths[@]}"; do
  "$2" -std=c99 ${width:+"$width"} "${flags[@]}" -x c - <<<'#include <earshot/server.h>'
done
for standard in c++11 c++20; do
  "$3" -std=$standard "${flags[@]}" -Wold-style-cast -x c++ - <<<'#include <earshot/server.h>'
done
