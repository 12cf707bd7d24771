#!/usr/bin/env bash
# The installed server library, moved elsewhere, serves its example through find_package and through pkg-config.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

for component in sdk library; do
  quietly cmake --install "$build" --prefix "$scratch/first" --component "$component"
done
mv first prefix
if grep -rIlF -e "$checkout" -e "$build" -e "$scratch" prefix; then
  fail "these installed files name a folder of this machine"
fi
shared_library=$(find prefix -name libearshot-server.so)
comm -13 <(declared_in prefix/include) <(declared_in prefix/include server.h) >declared
diff declared <(defined_in "$shared_library" --dynamic)
diff declared <(defined_in "$(find prefix -name libearshot-server.a)")
if needs "$shared_library" | grep -E 'curl|systemd|assimp'; then
  fail "the library needs what only the programs should"
fi
if nm --dynamic --undefined-only "$shared_library" | grep -E ' (signal|sigaction|uv_signal_start|setlocale|chdir)(@|$)'; then
  fail "the library changes what belongs to the game"
fi

mkdir example
cp "$checkout/server/library/example/embedded.c" example
(($(wc -l <example/embedded.c) < 80)) || fail "the example is no longer short"
cat >example/CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.22)
project(Game C)
find_package(Earshot REQUIRED)
add_executable(game embedded.c)
target_link_libraries(game Earshot::server)
TEXT
quietly cmake -S example -B found -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix"
quietly cmake --build found
quietly found/game

# As an engine's extension takes it: all in one shared object, beside functions of its own by our inner names.
use_pkg_config "$scratch/prefix"
read -ra flags <<<"$(pkg-config --static --cflags --libs earshot-server | sed -E 's/-l(earshot(-server)?) /-l:lib\1.a /g')"
defined_in "$build"/lib/libearshot_{library,sim,level}.a | grep -v '^earshot_' | grep '^[a-z]' | traps >namesakes.c
"$CC" -shared -fPIC -Dmain=extension_main example/embedded.c namesakes.c -Wl,--no-undefined "${flags[@]}" -o libextension.so
[[ $(needs libextension.so) != *earshot* ]] || fail "the extension uses the shared libraries"
"$CC" -x c - -L. -lextension -Wl,-rpath,"$PWD" -o engine <<<'int extension_main(void); int main(void) { return extension_main(); }'
quietly ./engine
