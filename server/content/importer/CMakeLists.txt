# Only `earshot import` calls this layer. The server never links it.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
find_package(meshoptimizer REQUIRED)
# Debian 13's pkg-config file for Draco names folders that do not exist.
find_path(DRACO_HEADERS draco/compression/decode.h REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)

earshot_layer(importer FOLDERS gltf USES content
  LIBRARIES PkgConfig::ASSIMP PkgConfig::GLIB PkgConfig::QHULL meshoptimizer::meshoptimizer ${DRACO_LIBRARY} earshot_sodium)
target_include_directories(earshot_importer SYSTEM PRIVATE ${DRACO_HEADERS})
