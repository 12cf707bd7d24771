earshot_layer(keys USES base proto)
