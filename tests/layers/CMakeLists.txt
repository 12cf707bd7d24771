set(calls ${CMAKE_CURRENT_SOURCE_DIR}/calls.sh)
# Quoted, so that each list of objects is one argument.
add_test(NAME layers/sdk_has_no_circle
  COMMAND ${calls} no-circle "$<TARGET_OBJECTS:earshot_sdk>;$<TARGET_OBJECTS:earshot_proto>")
add_test(NAME layers/sound_calls_no_listener
  COMMAND ${calls} none "$<TARGET_OBJECTS:earshot_sim>" "/sound/[^ ]* .*/(senses|mix|npcs)/")
add_test(NAME layers/the_core_calls_no_operating_system
  COMMAND ${calls} never "$<TARGET_OBJECTS:earshot_base>;$<TARGET_OBJECTS:earshot_level>;$<TARGET_OBJECTS:earshot_sim>;$<TARGET_OBJECTS:earshot_match>"
    "^(uv_|pthread_|g_|clock|time$|f?open|socket$)")
# Only base/memory.c may, since a game can give the server another heap.
set(objects "$<FILTER:$<TARGET_OBJECTS:earshot_base>,EXCLUDE,/memory\\.c>")
foreach(layer level nav mind motion sim content recording match inspector plan transport library)
  list(APPEND objects $<TARGET_OBJECTS:earshot_${layer}>)
endforeach()
add_test(NAME layers/the_server_keeps_to_its_heap
  COMMAND ${calls} never "${objects}" "^(malloc|calloc|realloc|reallocarray|free|strdup|uv_thread_create)$")
add_test(NAME layers/type_names_are_unique
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/type_names.sh client-sdk proto server tests tools
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
