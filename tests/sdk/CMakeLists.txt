earshot_test_programs(sdk earshot_network_support earshot_e2e_support)
add_dependencies(loopback_test earshot-example-relay)

earshot_test(sdk/headers ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER}
  ${CMAKE_CXX_COMPILER})
