# Embree's own CMake package insists on TBB's headers, which nothing here includes.
find_path(EMBREE_HEADERS NAMES embree4/rtcore.h embree3/rtcore.h REQUIRED)
if(EXISTS ${EMBREE_HEADERS}/embree4/rtcore.h)
  set(embree_major 4)
else()
  set(embree_major 3)
endif()
find_library(EMBREE_LIBRARY embree${embree_major} REQUIRED)

earshot_layer(level FOLDERS live acoustics acoustics/bake acoustics/reverb acoustics/reverb/bake USES base LIBRARIES ${EMBREE_LIBRARY})
target_include_directories(earshot_level SYSTEM PRIVATE ${EMBREE_HEADERS})
target_compile_definitions(earshot_level PRIVATE EMBREE_MAJOR=${embree_major})
# Paths are the server's inner loop.
target_compile_options(earshot_level PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)
