# libearshot-server, for games. The daemon, the tools and the tests link the same code as earshot_library.
add_subdirectory(transport)
earshot_layer(library USES match recording inspector transport sdk)
set(include_folder ${PROJECT_SOURCE_DIR}/server/include)
target_include_directories(earshot_library PUBLIC ${include_folder})

file(GLOB headers CONFIGURE_DEPENDS ${include_folder}/earshot/*.h)
include(${PROJECT_SOURCE_DIR}/tools/cmake/ServerLibraries.cmake)
foreach(library IN LISTS libraries)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${include_folder}>)
  set_target_properties(${library} PROPERTIES DEBUG_POSTFIX "")
endforeach()

foreach(example embedded dungeon)
  add_executable(earshot-example-${example} example/${example}.c)
  target_link_libraries(earshot-example-${example} PRIVATE Earshot::server)
endforeach()
