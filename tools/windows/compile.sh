# shellcheck shell=bash
# What a recipe builds with. It runs in the unpacked source, finds what it needs in $NEEDS, and installs into $PREFIX.
# A change to this file rebuilds every library.

HOST=x86_64-w64-mingw32
export CC=$HOST-gcc-posix CXX=$HOST-g++-posix
export PKG_CONFIG_LIBDIR=$NEEDS/lib/pkgconfig PKG_CONFIG_PATH=''
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS

flags() {
  echo "${optimisation:--O2} -w -DNDEBUG -I$NEEDS/include ${extra_flags:-}"
}

# with_cmake [OPTION...] leaves a configured build in out/.
with_cmake() {
  cmake -S . -B out -G Ninja -Wno-dev -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
    -DCMAKE_RC_COMPILER="$HOST-windres" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_FIND_ROOT_PATH="$NEEDS" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="$(flags)" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
}

# with_meson [OPTION...] does too.
with_meson() {
  cat >cross.ini <<END
[binaries]
c = '$CC'
cpp = '$CXX'
ar = '$HOST-ar'
windres = '$HOST-windres'
pkgconfig = 'pkg-config'
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  env -u CC -u CXX meson setup out --cross-file cross.ini --prefix "$PREFIX" --libdir lib --buildtype plain \
    --default-library static --wrap-mode nofallback -Dc_args="$(flags)" -Dc_link_args="-L$NEEDS/lib" "$@"
}

# with_configure [OPTION...] leaves Makefiles in the source.
with_configure() {
  ./configure --host="$HOST" --prefix="$PREFIX" --disable-shared --disable-dependency-tracking \
    CFLAGS="$(flags)" LDFLAGS="-L$NEEDS/lib" "$@"
}

# make_out [TARGET...] builds in out/, and by default installs.
make_out() {
  ninja -C out -j "$JOBS" "${@:-install}"
}

# archive NAME FILE... compiles a library that has nothing to configure.
archive() {
  local name=$1
  shift
  mkdir -p "objects-$name" "$PREFIX/lib"
  # shellcheck disable=SC2016 # for the inner shell
  printf '%s\0' "$@" | FLAGS=$(flags) OBJECTS=objects-$name \
    xargs -0 -n 1 -P "$JOBS" sh -c '$CC $FLAGS -c "$0" -o "$OBJECTS/$(echo "$0" | tr / _).o"'
  "$HOST-ar" rcs "$PREFIX/lib/lib$name.a" "objects-$name"/*.o
}

# headers FOLDER FILE... installs them in include/FOLDER.
headers() {
  install -D -m 644 -t "$PREFIX/include/$1" "${@:2}"
}

# describe NAME LIBS [CFLAGS] writes its file for pkg-config.
describe() {
  mkdir -p "$PREFIX/lib/pkgconfig"
  printf '%s\n' "prefix=$PREFIX" "Name: $1" "Description: $1" "Version: $VERSION" "Libs: -L\${prefix}/lib $2" \
    "Cflags: -I\${prefix}/include ${3:-}" >"$PREFIX/lib/pkgconfig/$1.pc"
}
