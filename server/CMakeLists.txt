earshot_add_folders(base level level/nav sim/mind sim/motion sim content match daemon)
