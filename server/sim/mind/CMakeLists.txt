# A layer of its own, which cannot include the simulation: a mind has no way to learn where anybody truly is.
earshot_layer(mind USES base save schema)
