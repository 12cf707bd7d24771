# shellcheck shell=bash
# Builds the DLL with MinGW. Debian has no ENet or libsodium for Windows, so this takes their headers and links empty
# functions in their place. client-sdk/BUILDING.md has the real thing.
install_missing cmake ninja-build libenet-dev libsodium-dev gcc-mingw-w64-x86-64-win32
stand_ins=$PWD/build-windows-check/stand-ins
mkdir -p "$stand_ins"/{include,lib}
cp -r /usr/include/{enet,sodium,sodium.h} "$stand_ins/include"
for name in enet sodium; do
  nm --dynamic --defined-only "$(cc -print-file-name="lib$name.so")" |
    awk '$2 == "T" && $3 !~ /^_/ {print "void " $3 "(void) {}"}' |
    x86_64-w64-mingw32-gcc -c -x c - -o "$stand_ins/$name.o"
  x86_64-w64-mingw32-ar rcs "$stand_ins/lib/lib$name.a" "$stand_ins/$name.o"
done
build build-windows-check --toolchain tools/cmake/MinGW.cmake -DCMAKE_PREFIX_PATH="$stand_ins" \
  -DCMAKE_BUILD_TYPE=Debug -DEARSHOT_WERROR=ON
cmake --install build-windows-check --prefix build-windows-check/prefix >/dev/null
tests/packaging/check_dll.sh build-windows-check/prefix
