# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  headers . source/utf8.h
  headers utf8 source/utf8/*.h
}
