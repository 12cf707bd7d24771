find_package(Threads REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.44)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
earshot_layer(os FOLDERS ${system} USES base)
# Its users take threads, locks and error codes straight from libuv.
target_link_libraries(earshot_os PUBLIC PkgConfig::UV Threads::Threads)

if(WIN32)
  # Every program that uses this layer gets the manifest. A DLL has to do with its game's.
  target_sources(earshot_os INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/windows/program.rc>)
endif()
