# shellcheck shell=bash disable=SC2034
licences=LICENSE

# As its project for Visual Studio does it, since its configure script would take minutes. This is the portable code.
compile() {
  local code=src/libsodium sources
  extra_flags="-I$code/include/sodium -DSODIUM_STATIC -DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE -DHAVE_INLINE_ASM
    -fno-strict-aliasing -fno-strict-overflow"
  cp builds/msvc/version.h $code/include/sodium
  mapfile -t sources < <(find $code -name '*.c')
  archive sodium "${sources[@]}"
  headers . $code/include/sodium.h
  headers sodium $code/include/sodium/*.h
}
