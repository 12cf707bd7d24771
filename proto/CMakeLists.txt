# Bytes to plain structs and back. Both the server and the SDK build on this, so it uses nothing else of the project.
file(GLOB sources CONFIGURE_DEPENDS src/proto/*.c)
earshot_sdk_code(earshot_proto ${sources})
target_include_directories(earshot_proto PUBLIC include src)
target_link_libraries(earshot_proto PRIVATE earshot_sodium ${EARSHOT_SYSTEM_LIBRARIES})
set_property(GLOBAL APPEND PROPERTY EARSHOT_LAYERS earshot_proto)
