# libearshot, for games. The project's own tools and tests link the same code as the static earshot_sdk.
pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
file(GLOB sources CONFIGURE_DEPENDS src/*.c src/mix/*.c)

add_library(earshot_sdk STATIC ${sources})
set_target_properties(earshot_sdk PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(earshot_sdk PUBLIC include ${PROJECT_SOURCE_DIR}/proto/include PRIVATE src)
target_link_libraries(earshot_sdk PRIVATE PkgConfig::ENET m)
set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_sdk)
