earshot_add_folders(scene audio cli bots)
