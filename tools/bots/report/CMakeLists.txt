earshot_layer(report USES crowd)
