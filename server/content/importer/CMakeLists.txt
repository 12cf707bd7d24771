# Only `earshot import` calls this layer. The server never links it.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
earshot_layer(importer USES content LIBRARIES PkgConfig::ASSIMP)
