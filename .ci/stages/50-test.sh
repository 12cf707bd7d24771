# shellcheck shell=bash
tools/test
