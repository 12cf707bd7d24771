add_library(earshot_network_support STATIC table.c forger.c)
target_link_libraries(earshot_network_support PUBLIC earshot_test_support)
# One test plays a server that sends nonsense, and so stands in for ENet inside the SDK.
target_include_directories(earshot_network_support PUBLIC ${PROJECT_SOURCE_DIR}/client-sdk/src)

earshot_test_programs(network earshot_network_support)
