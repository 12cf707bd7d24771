# Bytes to plain structs and back. Both the server and the SDK build on this, so it uses nothing else of the project.
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
file(GLOB sources CONFIGURE_DEPENDS src/proto/*.c)

add_library(earshot_proto STATIC ${sources})
set_target_properties(earshot_proto PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(earshot_proto PUBLIC include src)
target_link_libraries(earshot_proto PRIVATE PkgConfig::SODIUM m)
set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_proto)
