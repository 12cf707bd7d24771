earshot_layer(scene USES content)
