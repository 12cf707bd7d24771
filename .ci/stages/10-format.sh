# shellcheck shell=bash
install_missing clang-format
tracked '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 -n 100 -P "$(nproc)" clang-format --dry-run --Werror
