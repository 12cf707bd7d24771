earshot_layer(sim FOLDERS environment sound senses senses/* props npcs mix saving USES level mind motion)
