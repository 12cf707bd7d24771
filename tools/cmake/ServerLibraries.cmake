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
  target_compile_options(earshot_os PRIVATE -ffunction-sections) # so that what only programs call is left out
  target_link_options(earshot_server_shared PRIVATE LINKER:--as-needed,--gc-sections
    $<$<NOT:$<BOOL:${EARSHOT_SANITIZE}>>:LINKER:--no-undefined> # a sanitizer's functions are in the program
    LINKER:--disable-new-dtags) # so that the libraries of its libraries are found beside it too

  # What a game has to link besides libearshot-server.a, as the linker's own flags, which can be installed.
  set(static_flags)
  foreach(library IN LISTS outside)
    if(library MATCHES "^PkgConfig::(.*)")
      list(APPEND static_flags ${${CMAKE_MATCH_1}_LDFLAGS})
    elseif(NOT library IN_LIST EARSHOT_PRIVATE_COPIES AND NOT library STREQUAL Threads::Threads)
      if(TARGET ${library})
        get_target_property(library ${library} IMPORTED_LOCATION)
      endif()
      cmake_path(GET library PARENT_PATH folder)
      if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        list(APPEND static_flags -L${folder})
      endif()
      cmake_path(GET library STEM name)
      string(REGEX REPLACE "^lib" "" name ${name})
      list(APPEND static_flags -l${name})
    endif()
  endforeach()
  list(APPEND static_flags -lstdc++ -pthread)
  list(REMOVE_DUPLICATES static_flags)

  list(APPEND libraries earshot_server_static)
  earshot_static_library(earshot_server_static earshot-server $<TARGET_OBJECTS:earshot_library> "${headers}"
    earshot_library ${layers})
  set_target_properties(earshot_server_static PROPERTIES EXPORT_NAME server_static)
  target_link_libraries(earshot_server_static INTERFACE earshot_static ${static_flags})
  add_library(Earshot::server_static ALIAS earshot_server_static)
endif()

if(EARSHOT_INSTALL)
  # The component `library`. find_package(Earshot) takes it up where it is installed beside the component `sdk`.
  install(TARGETS ${libraries} EXPORT EarshotServerTargets
    RUNTIME COMPONENT library LIBRARY COMPONENT library ARCHIVE COMPONENT library)
  install(EXPORT EarshotServerTargets NAMESPACE Earshot:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Earshot
    COMPONENT library)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/earshot COMPONENT library)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/earshot-library
    RENAME copyright COMPONENT library)
  if(WIN32)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earshot-server.def TYPE LIB COMPONENT library)
  endif()
  list(JOIN static_flags " " static_flags)
  configure_file(earshot-server.pc.in earshot-server.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earshot-server.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
    COMPONENT library)
endif()
