# shellcheck shell=bash
# Assembles the addon in $ADDON. Source it from the project's root.
source tools/setup.sh
source client-sdk/godot/tools/debian-godot.sh

OUT=$PWD/build/godot
ADDON=$OUT/addons/earshot
NATIVE_SOURCES=(client-sdk/godot/native/*.c "$OUT/calls.c")
NATIVE_FLAGS=(-std=c17 -O2 -Wall -Wextra -Wpedantic -Wshadow -Werror -isystem "$OUT" -Iclient-sdk/godot/native
  -I{client-sdk,proto,server}/include)

assemble_scripts() {
  rm -rf "$ADDON"
  mkdir -p "$ADDON"
  cp -r client-sdk/godot/addon/. LICENSE "$ADDON"
  sed -i "s/@VERSION@/$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)/" "$ADDON/plugin.cfg"
  client-sdk/bindings/generate_godot.py "$ADDON" "$OUT/calls.c"
  [[ -f $OUT/gdextension_interface.h ]] || (cd "$OUT" && "$GODOT" --headless --quiet --dump-gdextension-interface)
  printf '\n[dependencies]\n\n' >>"$ADDON/earshot.gdextension"
}

# Godot exports a game with the files that are listed here.
list_dependencies() {
  local file entries=()
  for file in "$ADDON/bin/$1"/*; do
    [[ $file == *earshot-godot.* ]] || entries+=("\"bin/$1/${file##*/}\": \"\"")
  done
  (IFS=, && echo "$1.x86_64 = {${entries[*]}}") >>"$ADDON/earshot.gdextension"
}

# Every system has these.
is_system_library() {
  [[ $1 =~ ^(libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s)\.so|^ld-linux ]]
}

# Under a name of its own, so that it never stands in for the system's copy when Godot loads some other library.
private_name() {
  [[ $1 == libearshot* ]] && echo "$1" || echo "libearshot-${1#lib}"
}

# bundle FILE NAME: copies a library, and whatever it needs, unless the copy from an earlier build is still good.
bundle() {
  local copy=$OUT/bundled/$2 needed renames=()
  [[ ! -f $ADDON/bin/linux/$2 ]] || return 0
  for needed in $(patchelf --print-needed "$1"); do
    is_system_library "$needed" && continue
    bundle "${FOUND[$needed]}" "$(private_name "$needed")"
    renames+=(--replace-needed "$needed" "$(private_name "$needed")")
  done
  if [[ ! -f $copy.from || $(<"$copy.from") != "$(stat -Lc '%n %s %Y' "$1")" ]]; then
    strip --strip-unneeded -o "$copy" "$1"
    # shellcheck disable=SC2016 # the loader's own variable
    patchelf --set-rpath '$ORIGIN' "$copy"
    patchelf --set-soname "$2" "$copy" # one change a call: Debian 12's patchelf garbles several
    ((${#renames[@]} == 0)) || patchelf "${renames[@]}" "$copy"
    [[ $1 == "$PWD"/* ]] || cp "/usr/share/doc/$(package_of "$1")/copyright" "$copy.txt"
    stat -Lc '%n %s %Y' "$1" >"$copy.from"
  fi
  ln "$copy" "$ADDON/bin/linux"
  [[ ! -f $copy.txt ]] || cp "$copy.txt" "$ADDON/licences/linux"
}

package_of() {
  dpkg-query --search "*/$(basename "$(realpath "$1")")" | sed -n '1s/:.*//p'
}

assemble_linux() {
  mkdir -p "$OUT/bundled" "$ADDON"/{bin,licences}/linux
  cc "${NATIVE_FLAGS[@]}" -shared -fPIC -fvisibility=hidden "${NATIVE_SOURCES[@]}" -o "$OUT/libearshot-godot.so" \
    -Lbuild/lib -learshot-server -learshot -Wl,-rpath,"$PWD/build/lib" -Wl,--no-undefined
  local -A FOUND
  local name path
  while read -r name _ path _; do FOUND[$name]=$path; done < <(ldd "$OUT/libearshot-godot.so" | grep '=>')
  bundle "$OUT/libearshot-godot.so" libearshot-godot.so
  cp -L /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$ADDON/licences" # which those refer to
  : >"$ADDON/licences/.gdignore"
  list_dependencies linux
}

assemble_windows() {
  tools/build-windows
  local zip=(build-windows/earshot-*-windows-x64.zip)
  mkdir -p "$ADDON"/{bin,licences}/windows
  unzip -qj "${zip[0]}" '*/earshot.dll' '*/earshot-server.dll' -d "$ADDON/bin/windows"
  unzip -qj "${zip[0]}" '*/licences/*' -d "$ADDON/licences/windows"
  x86_64-w64-mingw32-gcc-posix "${NATIVE_FLAGS[@]}" -shared -static -s "${NATIVE_SOURCES[@]}" \
    "$ADDON"/bin/windows/earshot{,-server}.dll -o "$ADDON/bin/windows/earshot-godot.dll"
  list_dependencies windows
}

# assemble [linux] [windows]
assemble() {
  install_missing "${BUILD_PACKAGES[@]}" python3 patchelf zip unzip
  provide_godot
  build build -- earshot_server_shared earshot-server
  assemble_scripts
  local system
  for system in "$@"; do "assemble_$system"; done
}

# A headless editor that comes upon a new extension crashes as it quits (Godot's issue 111048), so this
# names it beforehand.
list_extension() {
  mkdir -p "$1/.godot"
  echo res://addons/earshot/earshot.gdextension >"$1/.godot/extension_list.cfg"
}

# pack ZIP [OPTION...]
pack() {
  rm -f "$1"
  (cd "$OUT" && zip -qr "$@" addons)
}
