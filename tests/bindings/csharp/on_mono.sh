#!/usr/bin/env bash
# Compiles the package, its sample and the tests, and runs them. Usage: on_mono.sh LIBRARY describe|play [PORT]
set -euo pipefail
here=$(dirname "$0")
package=$here/../../../client-sdk/bindings/csharp
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

compile() {
  mcs -langversion:7.2 -warnaserror -optimize -lib:"$out" "$@"
}
compile -target:library -out:"$out/UnityEngine.dll" "$here/unity/StandIns.cs"
compile -target:library -out:"$out/Earshot.Sdk.dll" -unsafe -define:UNITY_5_3_OR_NEWER -r:UnityEngine.dll \
  "$package"/Runtime/*.cs "$package"/Runtime/Generated/*.cs
# Without -unsafe, which a game must not need.
compile -out:"$out/Tests.exe" -r:Earshot.Sdk.dll,UnityEngine.dll \
  "$here"/*.cs "$here/unity/SampleTest.cs" "$package"/Samples~/*/*.cs
cp "$(dirname "$1")"/libearshot{,-server}.so "$out"
env -u LD_LIBRARY_PATH mono "$out/Tests.exe" "${@:2}"
