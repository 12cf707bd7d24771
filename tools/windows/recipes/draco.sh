# shellcheck shell=bash disable=SC2034
licences=LICENSE

# The decoder, as one file.
compile() {
  optimisation=-O0 extra_flags='-Isrc -Iout -Wa,-mbig-obj'
  with_cmake -DDRACO_{JS_GLUE,INSTALL}=OFF
  find src/draco/{attributes,compression,core,mesh,metadata,point_cloud} -name '*.cc' | LC_ALL=C sort |
    grep -vE 'test|encod[a-z]*(_base|_factory|_impl|s_controller)?\.cc|_coding|mesh_(cleanup|stripifier|splitter|utils)' |
    sed 's/.*/#include "&"/' >decoder.cc
  archive draco decoder.cc
  (cd src && find draco -name '*.h' -exec install -D -m 644 {} "$PREFIX/include/{}" \;)
  headers draco out/draco/draco_features.h
}
