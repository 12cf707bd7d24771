# shellcheck shell=bash
# Only waits for what 40-tidy.start.sh has started.
