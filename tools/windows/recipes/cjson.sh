# shellcheck shell=bash disable=SC2034
licences=LICENSE

compile() {
  extra_flags='-DCJSON_HIDE_SYMBOLS -DENABLE_LOCALES'
  archive cjson cJSON.c
  headers . cJSON.h
  describe libcjson -lcjson -DCJSON_HIDE_SYMBOLS
}
