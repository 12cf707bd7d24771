earshot_layer(save USES base)
