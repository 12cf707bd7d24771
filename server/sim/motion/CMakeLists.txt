# A layer of its own, which cannot include the simulation: behaviour has no way to learn where a player truly is.
earshot_layer(motion USES nav mind)
