earshot_layer(netbench USES crowd match LIBRARIES earshot_enet)
# What is measured is the server's own transport.
file(GLOB transport CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/server/daemon/transport*.c)
target_sources(earshot_netbench PRIVATE ${transport})
target_include_directories(earshot_netbench PRIVATE ${PROJECT_SOURCE_DIR}/server/daemon)
