add_subdirectory(keys)

file(GLOB sources CONFIGURE_DEPENDS *.c)

add_executable(earshot-server ${sources})
target_link_libraries(earshot-server PRIVATE earshot_library earshot_keys)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)
  target_link_libraries(earshot-server PRIVATE PkgConfig::SYSTEMD)
endif()
