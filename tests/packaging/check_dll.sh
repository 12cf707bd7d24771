#!/usr/bin/env bash
# The installed DLL exports the public functions by their plain names, and needs only what Windows has.
# Usage: check_dll.sh PREFIX
prefix=$(realpath "$1")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

x86_64-w64-mingw32-objdump --private-headers "$prefix/bin/earshot.dll" >headers
declared_in "$prefix/include" >declared
sed -n '/Ordinal\/Name Pointer/,/^$/s/^\t\[.* //p' headers | sort | diff declared -
sed -n 's/^  //p' "$prefix/lib/earshot.def" | sort | diff declared -
grep -qi 'DLL Name: kernel32' headers || fail "the DLL's imports were not found"
if grep 'DLL Name' headers | grep -viE ' (kernel32|msvcrt|advapi32|user32|ws2_32|winmm)\.dll'; then
  fail "the DLL needs these beside it"
fi
