earshot_layer(transport USES match LIBRARIES earshot_enet earshot_os)
