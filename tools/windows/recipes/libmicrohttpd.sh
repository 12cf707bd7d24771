# shellcheck shell=bash disable=SC2034
licences=COPYING

# With the configuration that it brings for Windows, since its configure script takes minutes.
compile() {
  optimisation=-O1 extra_flags='-Iw32/common -Isrc/include -DBUILDING_MHD_LIB -DMHD_W32LIB -D_WIN32_WINNT=0x0A00'
  sed -i s/__forceinline/inline/ w32/common/MHD_config.h
  rm src/microhttpd/{test_*,*_https.c,*_ext.c}
  archive microhttpd src/microhttpd/*.c
  headers . src/include/microhttpd.h
  describe libmicrohttpd '-lmicrohttpd -lws2_32'
}
