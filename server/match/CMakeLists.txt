earshot_layer(match USES sim nav proto)
