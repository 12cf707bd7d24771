# shellcheck shell=bash disable=SC2034 # compile.sh and the recipes use its variables
# Cross-builds the libraries in recipes/ from Debian's source packages, each once, into a cache.
#
# The recipe NAME.sh builds the source package NAME. It defines compile(), with the help of compile.sh, and may set
# `suite`, `needs` (other recipes) and `licences` (files of the source, besides Debian's summary).

WINDOWS_CACHE=${EARSHOT_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/earshot-windows}
RECIPES=$PWD/tools/windows/recipes
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
SUITES=(trixie bookworm)

# An apt with lists of its own, so that the system's sources stay as they are.
apt_sources() {
  local state=$WINDOWS_CACHE/apt
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State="$state" \
    -o Dir::State::status=/dev/null -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

# Without a network, the lists of the last run serve.
update_sources() {
  local mirror suite
  # shellcheck disable=SC2016 # apt's own field
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p "$WINDOWS_CACHE/apt/lists/partial"
  for suite in "${SUITES[@]}"; do
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
      "${mirror:-http://deb.debian.org/debian} $suite main"
  done >"$WINDOWS_CACHE/apt/sources.list"
  apt_sources update >&2 || say "Debian's list of sources could not be brought up to date."
}

# recipe_says NAME VARIABLE
recipe_says() (
  suite=${SUITES[0]} needs='' licences=''
  # shellcheck source=/dev/null
  source "$RECIPES/$1.sh"
  echo "${!2}"
)

# The name of its description, such as enet_1.3.18+ds-1.dsc.
source_of() {
  apt_sources source --only-source --print-uris --dsc-only "$1/$(recipe_says "$1" suite)" |
    awk '$2 ~ /\.dsc$/ {print $2}' | grep .
}

# link_libraries FOLDER NAME... makes FOLDER one prefix that holds them all.
link_libraries() {
  local name
  rm -rf "$1"
  mkdir -p "$1"
  for name in "${@:2}"; do
    cp -rs "${LIBRARIES[$name]}/." "$1"
  done
}

# compile_library NAME DSC, in an empty folder. Leaves a prefix/ that works wherever it is moved.
compile_library() {
  PREFIX=$PWD/prefix NEEDS=$PWD/needs VERSION=$(grep -oP '_\K[0-9.]*[0-9]' <<<"$2")
  # shellcheck disable=SC2046 # a list of names
  link_libraries "$NEEDS" $(recipe_says "$1" needs)
  apt_sources source --only-source --download-only "$1/$(recipe_says "$1" suite)"
  dpkg-source --no-check --no-copy -x "$2" source
  cd source || return
  # shellcheck source=/dev/null
  source "$RECIPES/../compile.sh" && source "$RECIPES/$1.sh"
  compile
  rm -rf "${PREFIX:?}"/{bin,share,lib/*.la}
  find "$PREFIX" -name '*.pc' -exec sed -i -E "s,$PREFIX|$NEEDS,\${pcfiledir}/../..,g" {} +
  mkdir -p "$PREFIX/licences"
  echo "Built from Debian's source package ${2%.dsc}." >"$PREFIX/licences/$1.txt"
  # shellcheck disable=SC2046 # a list of files
  tail -v -n +1 debian/copyright $(recipe_says "$1" licences) >>"$PREFIX/licences/$1.txt"
  find "$PREFIX" -exec touch {} + # so that whatever was built with its forerunner is out of date
}

# build_library NAME DSC FOLDER. The folder appears whole or not at all.
build_library() {
  local name=$1 log=$WINDOWS_CACHE/$1.log started=$SECONDS work
  say "Building ${2%.dsc} for Windows"
  # Not in the cache, since configure scripts cannot take every name that a home folder may have.
  work=$(mktemp -d /tmp/earshot-windows.XXXXXX)
  (
    trap 'rm -rf "$work"' EXIT
    trap 'trap - EXIT ERR; tail -n 30 "$log" >&3; echo "$name could not be built: see $log and $work" >&3' ERR
    cd "$work" || exit
    set -E
    compile_library "$1" "$2"
    rm -rf "$3.partial"
    mv "$PREFIX" "$3.partial"
    mv "$3.partial" "$3"
    times
  ) 3>&2 >"$log" 2>&1
  say "  took $((SECONDS - started)) s"
}

# require_library NAME puts its folder in LIBRARIES. The folder's name stands for all that went into it.
declare -A LIBRARIES
require_library() {
  [[ ! -v LIBRARIES[$1] ]] || return 0
  local need dsc key inputs=()
  for need in $(recipe_says "$1" needs); do
    require_library "$need"
    inputs+=("${LIBRARIES[$need]##*/}")
  done
  dsc=$(source_of "$1")
  key=$({
    echo "$dsc" "${inputs[@]}"
    dpkg-query --show g++-mingw-w64-x86-64-posix mingw-w64-x86-64-dev
    grep -hv '^ *#' "$RECIPES/../compile.sh" "$RECIPES/$1.sh"
  } | sha256sum)
  LIBRARIES[$1]=$WINDOWS_CACHE/$1-${key:0:16}
  [[ -d ${LIBRARIES[$1]} ]] || build_library "$1" "$dsc" "${LIBRARIES[$1]}"
  touch "${LIBRARIES[$1]}"
}

# provide_libraries FOLDER builds those that the cache lacks, and links them all into FOLDER.
provide_libraries() {
  local recipe
  mkdir -p "$WINDOWS_CACHE"
  WINDOWS_CACHE=$(realpath "$WINDOWS_CACHE")
  {
    flock --nonblock 9 || { say "Waiting for another build that uses $WINDOWS_CACHE" && flock 9; }
    update_sources
    for recipe in "$RECIPES"/*.sh; do
      require_library "$(basename "$recipe" .sh)"
    done
    find "$WINDOWS_CACHE" -maxdepth 1 -regex '.*-[0-9a-f]+' -mtime +60 -exec rm -rf {} +
  } 9>"$WINDOWS_CACHE/lock"
  link_libraries "$1" "${!LIBRARIES[@]}"
}
