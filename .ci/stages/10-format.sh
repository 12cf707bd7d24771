# shellcheck shell=bash
install_missing clang-format
tracked '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
