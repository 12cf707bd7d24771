# Debian 12 ships neither a CMake package nor a pkg-config file for Recast.
find_path(RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

earshot_layer(nav FOLDERS bake USES level LIBRARIES ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
target_include_directories(earshot_nav SYSTEM PRIVATE ${RECAST_HEADERS})
set_target_properties(earshot_nav PROPERTIES CXX_EXTENSIONS OFF)
