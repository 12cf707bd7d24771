# shellcheck shell=bash
install_missing "${BUILD_PACKAGES[@]}" clang-tidy
build build # for its compile commands and generated headers
tracked '*.c' '*.cpp' | xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 | sed '/ generated\.$/d'
