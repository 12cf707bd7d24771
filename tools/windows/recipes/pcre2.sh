# shellcheck shell=bash disable=SC2034
licences=LICENCE.md

# GLib does not build without it.
compile() {
  optimisation=-O0
  with_cmake -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
  make_out
  describe libpcre2-8 -lpcre2-8 -DPCRE2_STATIC
}
