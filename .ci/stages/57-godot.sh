# shellcheck shell=bash
client-sdk/godot/test

# The extension includes a header that Godot writes, so CMake has no compile commands for it.
install_missing clang-tidy
source client-sdk/godot/tools/addon.sh
clang-tidy --quiet client-sdk/godot/native/*.c -- "${NATIVE_FLAGS[@]}"
