# shellcheck shell=bash disable=SC2034
needs='rapidjson utfcpp zlib'
licences=LICENSE

# unite NAME FILE... makes NAME.cpp of them, and takes them out of later patterns.
unite() {
  local file
  for file in "${@:2}"; do
    mv "$file" "$file.inc"
    echo "#include \"$file.inc\""
  done >"$1.cpp"
}

# Its importers for FBX and glTF 1, with no steps after them. Its own build would compile those steps, and look for
# the libraries of all other importers.
compile() {
  local unwanted
  unwanted=$(grep -ohE 'ASSIMP_BUILD_NO_\w+_(IMPORTER|PROCESS)' code/Common/*Registry.cpp | sort -u |
    grep -vE '_(FBX|GLTF1?|VALIDATEDS)_' | sed 's/^/-D/' | xargs)
  optimisation=-O0
  extra_flags="-Iinclude -Icode -I. -Wa,-mbig-obj -DASSIMP_BUILD_NO_EXPORT $unwanted
    -DRAPIDJSON_HAS_STDSTRING=1 -DRAPIDJSON_NOMEMBERITERATORCLASS"
  sed '/#cmakedefine/d' include/assimp/config.h.in >include/assimp/config.h
  IFS=. read -r major minor patch <<<"$VERSION"
  sed -E "s/@ASSIMP_VERSION_MAJOR@/$major/g; s/@ASSIMP_VERSION_MINOR@/$minor/g; s/@ASSIMP_VERSION_PATCH@/$patch/g; s/@\w+@/0/g" \
    include/assimp/revision.h.in >include/assimp/revision.h
  rm code/Common/{ZipArchiveIOSystem,Exporter,Subdivision,StandardShapes,Bitmap}.cpp
  # Few files, split only where names would clash.
  unite system code/Common/Default{IOSystem,Logger}.cpp
  unite core code/{Common,CApi,Material}/*.cpp \
    code/PostProcessing/{MakeVerboseFormat,ProcessHelper,ValidateDataStructure}.cpp
  unite parser code/AssetLib/FBX/FBX{Importer,Parser}.cpp
  unite fbx code/AssetLib/FBX/*.cpp
  unite gltf code/AssetLib/glTF/*.cpp
  archive assimp {core,fbx,gltf,parser,system}.cpp
  headers assimp include/assimp/*.{h,inl}
  headers assimp/Compiler include/assimp/Compiler/*.h
  describe assimp '-lassimp -lz'
}
