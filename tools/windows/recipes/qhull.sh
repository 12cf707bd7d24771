# shellcheck shell=bash disable=SC2034
licences=COPYING.txt

compile() {
  optimisation=-O0
  archive qhull_r src/libqhull_r/*.c
  headers libqhull_r src/libqhull_r/*.h
  describe qhull_r -lqhull_r
}
