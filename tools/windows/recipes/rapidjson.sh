# shellcheck shell=bash disable=SC2034
licences=license.txt

compile() {
  mkdir -p "$PREFIX"
  cp -r include "$PREFIX"
}
