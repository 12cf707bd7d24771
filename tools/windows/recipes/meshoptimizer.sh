# shellcheck shell=bash disable=SC2034
licences=LICENSE.md

compile() {
  optimisation=-O0
  with_cmake
  make_out
}
