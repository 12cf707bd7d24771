# shellcheck shell=bash disable=SC2034,SC2153
suite=bookworm
needs='libpng1.6 pixman zlib'
licences='COPYING COPYING-LGPL-2.1'

# PNG and SVG, with the fonts of Windows. Its configure script would take longer than the compiler.
compile() {
  local sources
  optimisation=-O0 extra_flags="-Isrc -I$NEEDS/include/pixman-1 -DHAVE_STDINT_H -DHAVE_UINT64_T -DHAVE_CXX11_ATOMIC_PRIMITIVES
    -DSIZEOF_INT=4 -DSIZEOF_LONG=4 -DSIZEOF_LONG_LONG=8 -DSIZEOF_VOID_P=8 -DHAVE_ZLIB"
  printf '#define CAIRO_%s 1\n' FEATURES_H WIN32_STATIC_BUILD \
    HAS_{{IMAGE,RECORDING,SVG,WIN32}_SURFACE,PNG_FUNCTIONS,{USER,WIN32}_FONT} >src/cairo-features.h
  # shellcheck disable=SC2016 # for make
  read -ra sources < <(make -s -f src/Makefile.sources --eval 'list: ; @echo $(addprefix src/, $(sort $(cairo_sources) \
    $(cairo_png_sources) $(cairo_svg_sources) $(cairo_win32_sources) $(cairo_win32_font_sources)))' list)
  archive cairo "${sources[@]}"
  headers . src/cairo{,-svg,-features,-deprecated}.h cairo-version.h
  describe cairo '-lcairo -lpixman-1 -lpng -lz -lgdi32 -lmsimg32'
}
