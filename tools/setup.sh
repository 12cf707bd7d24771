# shellcheck shell=bash
# What tools/run, tools/test and .ci/run share. Source it from the project's root.

# shellcheck disable=SC2034 # the scripts that source this use it
BUILD_PACKAGES=(
  build-essential cmake ninja-build pkg-config
  libenet-dev libuv1-dev libcjson-dev libcmocka-dev libsodium-dev libmicrohttpd-dev
  libembree-dev librecast-dev libopenal-dev libxxhash-dev libcairo2-dev libzstd-dev
  libassimp-dev libdraco-dev libmeshoptimizer-dev libqhull-dev
  libglib2.0-dev libcurl4-openssl-dev libsndfile1-dev libsystemd-dev
)

say() {
  printf '%s\n' "$*" >&2
}

# The installed packages, one a line, and the virtual ones that they provide, as chromium-driver is on Ubuntu.
installed_packages() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
    sed -n 's/^installed //p' | tr , '\n' | awk '{print $1}'
}

# install_missing PACKAGE...
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed for you. Earshot needs your system's versions of:"
    say "  $*"
    return 0
  fi
  local package installed missing=()
  installed=$(installed_packages)
  for package in "$@"; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "Installing: ${missing[*]}"
  # One stale source fails the update, and need not stop the install.
  if ! command -v "${apt[0]}" >/dev/null || ! {
    "${apt[@]}" update >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
  }; then
    say "These packages could not be installed. Have an administrator run:"
    say "  apt-get install ${missing[*]}"
    return 1
  fi
}

# build FOLDER [CMAKE_OPTION...] [-- TARGET...]
build() {
  local folder=$1 options=()
  shift
  while (($# > 0)) && [[ $1 != -- ]]; do
    options+=("$1")
    shift
  done
  # A folder that was configured by hand keeps its generator.
  if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    options+=(-G Ninja)
  fi
  say "Building in $folder/"
  # Ninja configures again by itself, when there is cause.
  if ((${#options[@]} > 0)) || [[ ! -f $folder/build.ninja ]]; then
    cmake -S . -B "$folder" --log-level=WARNING "${options[@]}" >&2 || return
  fi
  cmake --build "$folder" --parallel "$(nproc)" ${2:+--target "${@:2}"} >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  # Many tests mostly wait for a server's ticks.
  ctest --test-dir "$1" --parallel "$((2 * $(nproc)))" --output-on-failure --no-tests=error "${@:2}"
}
