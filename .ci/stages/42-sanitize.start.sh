# shellcheck shell=bash
install_missing "${BUILD_PACKAGES[@]}" clang libclang-rt-dev lld
in_background build build-sanitize -DEARSHOT_SANITIZE=ON -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_BUILD_TYPE=Debug '-DCMAKE_C_FLAGS_DEBUG=-O1 -gline-tables-only' -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-fuse-ld=lld
