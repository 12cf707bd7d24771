#!/usr/bin/env bash
# The shared library exports just what its headers declare, and they are valid as C99 and as C++.
# Usage: exports.sh LIBRARY CC CXX INCLUDE_FOLDER INCLUDE_FOLDER
set -euo pipefail
library=$1 cc=$2 cxx=$3
flags=(-I"$4" -I"$5" -Wall -Wextra -Wpedantic -Werror)
source='#include <earshot/earshot.h>'

"$cc" -std=c99 "${flags[@]}" -fsyntax-only -x c - <<<"$source"
"$cxx" -std=c++11 "${flags[@]}" -fsyntax-only -x c++ - <<<"$source"

declared=$("$cc" "${flags[@]}" -E -x c - <<<"$source" | grep -oE '\bearshot_[a-z_]+\(' | tr -d '(' | sort -u)
exported=$(nm -D --defined-only "$library" | awk '$3 !~ /^_/ {print $3}' | sort)
diff <(echo "$declared") <(echo "$exported")
