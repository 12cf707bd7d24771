set(run ${CMAKE_COMMAND} -E env EARSHOT_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
earshot_test(packaging/installed ${run} ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh)
earshot_test(packaging/library ${run} ${CMAKE_CURRENT_SOURCE_DIR}/library.sh)
foreach(route add_subdirectory FetchContent)
  earshot_test(packaging/${route} ${run} ${CMAKE_CURRENT_SOURCE_DIR}/embedded.sh ${route})
endforeach()

# Never built here: it gives clang-tidy and editors the game's compile commands.
file(GLOB sources CONFIGURE_DEPENDS game/*.c)
add_library(earshot_packaging_game OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(earshot_packaging_game PRIVATE Earshot::earshot earshot_enet)
