earshot_add_folders(local scene audio cli bots)
