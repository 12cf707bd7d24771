earshot_test_programs(unit)
