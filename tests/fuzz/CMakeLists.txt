# Each *_fuzz.c is a libFuzzer target, built where clang and the sanitizers are. The tests run each briefly; for a
# real search, run build-sanitize/tests/bin/NAME_fuzz -max_total_time=600.
if(NOT EARSHOT_SANITIZE OR NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  return()
endif()

foreach(parser earshot_proto earshot_sdk earshot_match earshot_recording)
  target_compile_options(${parser} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE earshot_network_support)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  string(REGEX REPLACE "_fuzz$" "" subject ${program})
  earshot_test(fuzz/${subject} ${program} -seed=1 -runs=500 -len_control=0 -max_len=1024)
endforeach()
target_link_libraries(recording_fuzz PRIVATE earshot_recording_support)
