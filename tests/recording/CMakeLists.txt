add_library(earshot_recording_support STATIC skirmish.c resealing.c)
target_link_libraries(earshot_recording_support PUBLIC earshot_test_support)

earshot_test_programs(recording earshot_recording_support earshot_e2e_support)
if(EARSHOT_SANITIZE)
  target_compile_definitions(replay_test PRIVATE SANITIZED)
endif()
