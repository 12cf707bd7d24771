earshot_layer(workload USES local content)
