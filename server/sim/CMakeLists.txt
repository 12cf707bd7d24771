earshot_layer(sim FOLDERS sound senses props npcs mix USES level mind motion)
