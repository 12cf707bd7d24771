# shellcheck shell=bash
install_missing "${BUILD_PACKAGES[@]}" lua-check
tracked '*.lua' | xargs -0 luacheck --quiet --no-color

# Debian has neither the .NET SDK nor a type checker for Lua.
tools=$PWD/.cache/conda
if [[ ! -x $tools/lib/dotnet/dotnet ]]; then
  command -v micromamba >/dev/null || {
    say "This stage needs micromamba, to install dotnet-sdk and lua-language-server from conda-forge."
    exit 1
  }
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge dotnet-sdk=8 lua-language-server=3.17
fi

"$tools/bin/lua-language-server" --check client-sdk --checklevel Warning --logpath build/luals &
lua_types=$!

build build -- earshot earshot-server earshot_server_shared
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
  DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_HOME=$PWD/build/dotnet
# Short runs lose time by optimising themselves.
export DOTNET_TieredPGO=0 DOTNET_TC_CallCountThreshold=FFFF DOTNET_gcServer=0
mkdir -p build/dotnet/no-packages
"$tools/lib/dotnet/dotnet" build tests/bindings/csharp --configuration Release -warnaserror --verbosity quiet -m:1 \
  --artifacts-path build/dotnet --source "$PWD/build/dotnet/no-packages" --disable-build-servers
# As the manual says: the library goes in the folder of the assemblies, be they loaded from their files or from memory.
assemblies=build/dotnet/bin/Tests/release
cp build/lib/libearshot{,-server}.so "$assemblies"
for loading in '' from-memory; do
  EARSHOT_CACHE_DIR=build/tests/cache tests/bindings/with_server.sh build/bin/earshot-server \
    env -u LD_LIBRARY_PATH "$tools/lib/dotnet/dotnet" "$assemblies/Tests.dll" $loading play
done
wait "$lua_types"
