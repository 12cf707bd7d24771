# shellcheck shell=bash disable=SC2034
suite=bookworm
needs=zlib
licences=LICENSE

compile() {
  optimisation=-O1
  cp scripts/pnglibconf.h.prebuilt pnglibconf.h
  rm pngtest.c
  archive png png*.c
  headers . png.h pngconf.h pnglibconf.h
  describe libpng '-lpng -lz'
}
