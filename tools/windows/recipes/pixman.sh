# shellcheck shell=bash disable=SC2034
licences=COPYING

compile() {
  optimisation=-O1
  with_meson --auto-features=disabled
  make_out
}
