# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  optimisation=-O1
  archive zstd lib/{common,compress,decompress}/*.c lib/decompress/*.S
  headers . lib/zstd{,_errors}.h
  describe libzstd -lzstd
}
