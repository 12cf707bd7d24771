add_library(earshot_e2e_support STATIC programs.c)
target_link_libraries(earshot_e2e_support PUBLIC earshot_test_support)

earshot_test_programs(e2e earshot_e2e_support PkgConfig::ENET)
add_dependencies(earshot_e2e_support earshot-server earshot-bots earshot_cli)

earshot_test(e2e/exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:earshot> ${CMAKE_C_COMPILER}
  ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/client-sdk/include ${PROJECT_SOURCE_DIR}/proto/include)
