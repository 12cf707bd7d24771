# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  extra_flags=-Iinclude
  archive enet "$PWD"/*.c
  headers enet include/enet/*.h
}
