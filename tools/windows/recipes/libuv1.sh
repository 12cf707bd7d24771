# shellcheck shell=bash disable=SC2034
licences='LICENSE LICENSE-extra'

compile() {
  extra_flags='-Iinclude -Isrc -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0A00 -fno-strict-aliasing'
  archive uv src/*.c src/win/*.c
  headers . include/uv.h
  headers uv include/uv/*.h
  describe libuv '-luv -lpsapi -liphlpapi -luserenv -lws2_32 -ldbghelp -lole32'
}
