# Each *_fuzz.c is a libFuzzer target, built where clang and the sanitizers are. See README.md.
if(NOT EARSHOT_SANITIZE OR NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  return()
endif()

# Only the readers guide the search: to trace the simulation too would slow every test down.
set(traced -fsanitize=fuzzer-no-link)
foreach(layer proto sdk match content scene keys recording save)
  target_compile_options(earshot_${layer} PRIVATE ${traced})
endforeach()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/server/level/acoustics/graph.c TARGET_DIRECTORY earshot_level
  APPEND PROPERTY COMPILE_OPTIONS ${traced})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/server/level/nav/format.c TARGET_DIRECTORY earshot_nav
  APPEND PROPERTY COMPILE_OPTIONS ${traced})

add_library(earshot_fuzz_support OBJECT fuzz.c)
target_link_libraries(earshot_fuzz_support PUBLIC earshot_network_support)
target_link_options(earshot_fuzz_support INTERFACE -fsanitize=fuzzer LINKER:--wrap=file_read_whole,--wrap=handover_run)

# `runs` is for the brief test, and counts the seeds. Further arguments are sources.
function(earshot_fuzz subject runs)
  add_executable(${subject}_fuzz ${subject}_fuzz.c ${ARGN})
  target_link_libraries(${subject}_fuzz PRIVATE earshot_fuzz_support)
  target_compile_options(${subject}_fuzz PRIVATE ${traced})
  earshot_test(fuzz/${subject} ${subject}_fuzz -seed=1 -runs=${runs} -verbosity=0)
endfunction()

earshot_fuzz(admission 1000)
earshot_fuzz(to_client 1000 steps.c)
earshot_fuzz(to_server 200 steps.c)
earshot_fuzz(mesh 20)
earshot_fuzz(world 300 text_mutator.c)
earshot_fuzz(scene 200 text_mutator.c)
earshot_fuzz(geometry 300 text_mutator.c ${PROJECT_SOURCE_DIR}/tools/cli/pairs.c)
earshot_fuzz(cache 500)
earshot_fuzz(recording 300)
target_link_libraries(recording_fuzz PRIVATE earshot_recording_support)
earshot_fuzz(save 60)
target_link_libraries(save_fuzz PRIVATE earshot_saving_support)
target_link_options(scene_fuzz PRIVATE LINKER:--wrap=world_add_bakes_with_progress)
foreach(subject scene recording save)
  target_sources(${subject}_fuzz PRIVATE small_bakes.c)
  target_link_options(${subject}_fuzz PRIVATE LINKER:--wrap=snapshot_build)
endforeach()
