# Makes libearshot-server from earshot_library and all that it uses, and lists its targets in `libraries`.
include(GNUInstallDirs)

# Adds what `target` links, however indirectly, to `layers` or to `outside`.
macro(earshot_collect target)
  get_target_property(linked ${target} LINK_LIBRARIES)
  list(FILTER linked EXCLUDE REGEX "NOTFOUND|^::@|^earshot_sdk$|CURL") # only the daemon is an HTTP client
  foreach(library IN LISTS linked)
    if(NOT library IN_LIST all_layers AND NOT library STREQUAL earshot_schema)
      list(APPEND outside ${library})
    elseif(library IN_LIST all_layers AND NOT library IN_LIST layers)
      list(APPEND layers ${library})
      earshot_collect(${library})
    endif()
  endforeach()
endmacro()

get_property(all_layers GLOBAL PROPERTY EARSHOT_LAYERS)
set(layers)
set(outside)
earshot_collect(earshot_library)
list(REMOVE_DUPLICATES outside)

set(libraries earshot_server_shared)
earshot_shared_library(earshot_server_shared earshot-server $<TARGET_OBJECTS:earshot_library> "${headers}")
set_target_properties(earshot_server_shared PROPERTIES EXPORT_NAME server INSTALL_RPATH $ORIGIN
  BUILD_RPATH_USE_ORIGIN ON LINKER_LANGUAGE CXX)
target_link_libraries(earshot_server_shared PUBLIC earshot PRIVATE ${layers})
add_library(Earshot::server ALIAS earshot_server_shared)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(earshot_server_shared PRIVATE LINKER:--as-needed LINKER:--no-undefined)
endif()
