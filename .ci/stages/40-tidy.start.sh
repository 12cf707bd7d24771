# shellcheck shell=bash
install_missing "${BUILD_PACKAGES[@]}" clang-tidy
build build # for its compile commands and generated headers

tidy_everything() {
  # At its usual depth the analyser alone would take half of CI's time.
  local depth=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=20000})
  tracked '*.c' '*.cpp' ':!client-sdk/godot' | xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet "${depth[@]}" 2>&1 |
    sed '/ generated\.$/d'
}
in_background tidy_everything
