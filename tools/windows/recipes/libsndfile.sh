# shellcheck shell=bash disable=SC2034
licences=COPYING

compile() {
  optimisation=-O0
  with_cmake -D{BUILD_{PROGRAMS,EXAMPLES},ENABLE_{EXTERNAL_LIBS,MPEG,CPACK,PACKAGE_CONFIG},INSTALL_MANPAGES}=OFF
  make_out
}
