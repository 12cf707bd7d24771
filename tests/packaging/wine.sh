#!/usr/bin/env bash
# The installed DLL plays under Wine against the Linux server, linked by MinGW and as MSVC would link it.
# client-sdk/BUILDING.md says how to build it, so this is run by hand. Usage: wine.sh PREFIX
prefix=$(realpath "$1")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
export WINEDEBUG=-all
"$here/check_dll.sh" "$prefix"

quietly cmake -S game -B mingw -G Ninja --toolchain "$checkout/tools/cmake/MinGW.cmake" \
  -DROUTE=find_package -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build mingw
cp "$prefix/bin/earshot.dll" mingw
plays wine mingw/game.exe localhost
x86_64-w64-mingw32-gcc -I"$prefix/include" game/unload.c -o mingw/unload.exe
plays wine mingw/unload.exe

# The import library is made from the .def file, as `lib /def` would make it.
printf 'LIBRARY kernel32.dll\nEXPORTS\nGetCommandLineA\nSleep\nExitProcess\n' >kernel32.def
printf 'LIBRARY msvcrt.dll\nEXPORTS\nmemset\nmemcpy\n' >msvcrt.def
for definition in "$prefix/lib/earshot.def" kernel32.def msvcrt.def; do
  llvm-dlltool -m i386:x86-64 -d "$definition" -l "$(basename "$definition" .def).lib"
done
clang --target=x86_64-pc-windows-msvc -ffreestanding -I"$prefix/include" -c game/play.c game/msvc_start.c
lld-link /entry:start /subsystem:console /out:msvc.exe play.o msvc_start.o ./*.lib
cp "$prefix/bin/earshot.dll" .
plays wine msvc.exe
