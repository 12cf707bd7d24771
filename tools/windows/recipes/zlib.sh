# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  archive z "$PWD"/*.c
  headers . zlib.h zconf.h
  describe zlib -lz
}
