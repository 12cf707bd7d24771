#!/usr/bin/env bash
# The installed SDK builds a program through pkg-config, is valid as C99 and as C++, and exports just what it declares.
# Usage: installed_sdk.sh BUILD_FOLDER EXAMPLE CC CXX [LINKER_FLAG...]
set -euo pipefail
build=$1 example=$2 cc=$3 cxx=$4
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

cmake --install "$build" --prefix "$prefix" --component sdk >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name earshot.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags earshot) -Wall -Wextra -Wpedantic -Werror"
read -ra libraries <<<"$(pkg-config --libs earshot)"
"$cc" "${flags[@]}" "$example" "${libraries[@]}" "${@:5}" -o "$prefix/example"

source='#include <earshot/earshot.h>'
"$cc" -std=c99 "${flags[@]}" -fsyntax-only -x c - <<<"$source"
"$cxx" -std=c++11 "${flags[@]}" -fsyntax-only -x c++ - <<<"$source"

declared=$("$cc" "${flags[@]}" -E -x c - <<<"$source" | grep -oE '\bearshot_[a-z_]+\(' | tr -d '(' | sort -u)
exported=$(nm -D --defined-only "$(find "$prefix" -name libearshot.so)" | awk '$3 !~ /^_/ {print $3}' | sort)
diff <(echo "$declared") <(echo "$exported")
