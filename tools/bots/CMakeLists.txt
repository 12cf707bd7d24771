file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(earshot-bots ${sources})
target_link_libraries(earshot-bots PRIVATE earshot_sdk earshot_base earshot_keys)
