earshot_layer(plan USES sim)
