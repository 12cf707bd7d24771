add_library(earshot_saving_support STATIC game.c saves.c tree.c workload.c)
target_link_libraries(earshot_saving_support PUBLIC earshot_network_support)

earshot_test_programs(saving earshot_saving_support)

find_program(EARSHOT_PYTHON python3 HINTS /usr/bin)
earshot_test(saving/rows ${EARSHOT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/rows_test.py)
