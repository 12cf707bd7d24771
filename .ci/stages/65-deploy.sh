# shellcheck shell=bash
# Unpacked and not installed, since the package would start a service on every interface.
unpacked=$PWD/.cache/prometheus
PATH=$PATH:$unpacked/usr/bin
if ! command -v prometheus >/dev/null || ! command -v promtool >/dev/null; then
  mkdir -p "$unpacked"
  (cd "$unpacked" && { apt-get -qq download prometheus || { apt-get -qq update && apt-get -qq download prometheus; }; })
  dpkg-deb --extract "$unpacked"/prometheus_*.deb "$unpacked"
fi

EARSHOT_CACHE_DIR=$PWD/build/tests/cache /usr/bin/python3 -m unittest discover --start-directory tests/deploy \
  --pattern '*_test.py' --verbose
