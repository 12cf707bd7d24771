# shellcheck shell=bash
install_missing shellcheck flake8 mypy
git grep -lzE '^#!.*\b(ba)?sh$|^# shellcheck shell=' -- ':!*.c' | xargs -0 shellcheck --external-sources
tracked '*.py' | xargs -0r /usr/bin/flake8
tracked '*.py' ':!tests/' | xargs -0r /usr/bin/mypy --strict
