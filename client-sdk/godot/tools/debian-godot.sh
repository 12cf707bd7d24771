# shellcheck shell=bash
# Godot 4 from Debian unstable, with the libraries that it needs, unpacked into a cache. Nothing is installed.

GODOT_CACHE=${EARSHOT_GODOT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/earshot-godot}
DEBIAN_GODOT=$GODOT_CACHE/debian

# unpack_from_unstable FOLDER PACKAGE...
unpack_from_unstable() {
  local folder=$1 apt=$1/apt mirror package
  shift
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$folder/files"
  : >"$apt/status"
  # shellcheck disable=SC2016 # apt's own field
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mirror=${mirror:-http://deb.debian.org/debian} # on Ubuntu
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$apt/sid.list"
  local apart=(apt-get -qq -o Dir::Etc::SourceList="$apt/sid.list" -o Dir::Etc::SourceParts=- -o Dir::State="$apt"
    -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" -o Acquire::Languages=none
    -o APT::Sandbox::User="$(id -un)")
  "${apart[@]}" update >&2
  "${apart[@]}" install -y --download-only --no-install-recommends "$@" >&2
  for package in "$apt"/archives/*.deb; do dpkg-deb -x "$package" "$folder/files"; done
  rm -rf "$apt"
}

# Makes a program load those libraries, and not the system's. A wrapper would not do: Godot starts itself again to play
# a scene, and a game finds its data beside its own program.
relocate() {
  local libraries=$DEBIAN_GODOT/files/usr/lib/x86_64-linux-gnu program=$DEBIAN_GODOT/files/usr/bin/$1
  patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
  patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
  mv "$program" "$DEBIAN_GODOT"
}

fetch_godot() {
  [[ ! -x $DEBIAN_GODOT/godot ]] || return 0
  say "Fetching Godot from Debian unstable into $DEBIAN_GODOT"
  install_missing debian-archive-keyring patchelf
  rm -rf "$DEBIAN_GODOT"
  unpack_from_unstable "$DEBIAN_GODOT" godot godot-template-release libgl1 libglx-mesa0
  # Their own search paths would override the program's.
  patchelf --remove-rpath "$DEBIAN_GODOT"/files/usr/lib/x86_64-linux-gnu/libpulse*.so.0
  relocate godot-template-release
  relocate godot
}

provide_godot() {
  if [[ -z ${GODOT:-} ]]; then
    fetch_godot
    GODOT=$DEBIAN_GODOT/godot
  fi
  command -v "$GODOT" >/dev/null || {
    say "GODOT is '$GODOT', which is not a program. Unset it to have one fetched."
    return 1
  }
}

provide_template() {
  if [[ -z ${GODOT_TEMPLATE:-} ]]; then
    fetch_godot
    GODOT_TEMPLATE=$DEBIAN_GODOT/godot-template-release
  fi
}
