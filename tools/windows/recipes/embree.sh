# shellcheck shell=bash disable=SC2034
licences=LICENSE.txt

# Each further instruction set would compile all of the kernels again.
compile() {
  # Embree takes MinGW for MSVC, and drops the flags that it is given.
  printf '%s\n' 'set(CMAKE_CXX_COMPILER_FRONTEND_VARIANT GNU)' 'add_compile_options(-O1 -w)' >mingw.cmake
  echo 'set_source_files_properties(common/rtcore.cpp bvh/bvh_intersector1_bvh4.cpp geometry/instance_intersector.cpp
    PROPERTIES COMPILE_OPTIONS -O2)' >>kernels/CMakeLists.txt # all that a ray passes through
  # These would take half of the time, even with curves turned off.
  truncate --size 0 kernels/geometry/curve_intersector_virtual_*.cpp
  with_cmake -DCMAKE_PROJECT_INCLUDE="$PWD/mingw.cmake" -DEMBREE_STATIC_LIB=ON -DEMBREE_TASKING_SYSTEM=INTERNAL \
    -DEMBREE_MAX_ISA=SSE2 -DEMBREE_{TUTORIALS,RAY_PACKETS,ZIP_MODE}=OFF \
    -DEMBREE_GEOMETRY_{CURVE,SUBDIVISION,INSTANCE_ARRAY,GRID,POINT}=OFF
  make_out embree
  # One archive, as there is one shared library on Linux.
  { echo 'create whole' && printf 'addlib %s\n' out/*.a && echo save; } | "$HOST-ar" -M
  install -D whole "$PREFIX/lib/libembree4.a"
  headers embree4 include/embree4/*.h
}
