# earshot_layer(<name> [FOLDERS <subfolder>...] [USES <layer>...] [LIBRARIES <library>...])
#
# Makes the static library earshot_<name> from this folder and its FOLDERS. Its headers are included as
# "<name>/file.h" through a link that only the layers using it can see, so a dependency that runs the wrong way does
# not compile. LIBRARIES stay private for the same reason.
function(earshot_layer name)
  cmake_parse_arguments(LAYER "" "" "FOLDERS;USES;LIBRARIES" ${ARGN})
  set(patterns *.c *.cpp)
  foreach(folder IN LISTS LAYER_FOLDERS)
    list(APPEND patterns ${folder}/*.c ${folder}/*.cpp)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})

  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)

  add_library(earshot_${name} STATIC ${sources})
  target_include_directories(earshot_${name} PUBLIC ${view})
  list(TRANSFORM LAYER_USES PREPEND earshot_)
  target_link_libraries(earshot_${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_${name})
endfunction()
