# shellcheck shell=bash
run_tests build-sanitize
