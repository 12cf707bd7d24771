earshot_layer(motion USES nav)
