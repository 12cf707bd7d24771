# libearshot, for games. The project's own tools and tests link the same code as the static earshot_sdk.
pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS src/*.c src/mix/*.c)

add_library(earshot_sdk STATIC ${sources})
set_target_properties(earshot_sdk PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(earshot_sdk PUBLIC include ${PROJECT_SOURCE_DIR}/proto/include PRIVATE src)
target_link_libraries(earshot_sdk PRIVATE earshot_proto PkgConfig::ENET Threads::Threads m)
set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_sdk)

add_library(earshot SHARED $<TARGET_OBJECTS:earshot_sdk> $<TARGET_OBJECTS:earshot_proto>)
add_library(Earshot::earshot ALIAS earshot)
set_target_properties(earshot PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE C)
target_include_directories(earshot PUBLIC include ${PROJECT_SOURCE_DIR}/proto/include)
target_link_libraries(earshot PRIVATE PkgConfig::ENET PkgConfig::SODIUM Threads::Threads m)

foreach(example player host)
  add_executable(earshot-example-${example} examples/${example}.c)
  target_link_libraries(earshot-example-${example} PRIVATE Earshot::earshot)
endforeach()

include(GNUInstallDirs)
file(RELATIVE_PATH prefix_from_pc /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(earshot.pc.in earshot.pc @ONLY)
install(TARGETS earshot COMPONENT sdk)
install(DIRECTORY include/ ${PROJECT_SOURCE_DIR}/proto/include/ TYPE INCLUDE COMPONENT sdk)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/earshot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT sdk)
