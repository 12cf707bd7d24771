# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  archive xxhash xxhash.c
  headers . xxhash.h
  describe libxxhash -lxxhash
}
