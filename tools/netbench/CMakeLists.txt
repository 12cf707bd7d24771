earshot_layer(netbench USES crowd transport LIBRARIES earshot_enet)
