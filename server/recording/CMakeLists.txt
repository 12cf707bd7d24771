earshot_layer(recording USES content)
