add_subdirectory(keys)

find_package(Threads REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
file(GLOB sources CONFIGURE_DEPENDS *.c)

add_executable(earshot-server ${sources})
target_link_libraries(earshot-server PRIVATE
  earshot_match earshot_recording earshot_inspector earshot_keys earshot_enet PkgConfig::UV Threads::Threads)
