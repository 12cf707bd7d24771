add_library(earshot_e2e_support STATIC programs.c)
target_link_libraries(earshot_e2e_support PUBLIC earshot_test_support)

earshot_test_programs(e2e earshot_e2e_support PkgConfig::ENET)
add_dependencies(earshot_e2e_support earshot-server earshot-bots earshot_cli
  earshot-example-player earshot-example-host)

get_directory_property(link_options LINK_OPTIONS)
earshot_test(e2e/installed_sdk ${CMAKE_CURRENT_SOURCE_DIR}/installed_sdk.sh ${PROJECT_BINARY_DIR}
  ${PROJECT_SOURCE_DIR}/client-sdk/examples/player.c ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} ${link_options})
