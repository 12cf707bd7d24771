# shellcheck shell=bash
install_missing "${BUILD_PACKAGES[@]}" python3 wine wine64
client-sdk/godot/build # which runs tools/build-windows
build build -- earshot-server earshot_cli earshot-bots earshot_server_shared
tests/windows/wine_test.py
