pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

get_property(layers GLOBAL PROPERTY EARSHOT_LAYERS)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(earshot_test_support STATIC ${support_sources})
target_include_directories(earshot_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(earshot_test_support PUBLIC ${layers} PkgConfig::CMOCKA)
target_compile_definitions(earshot_test_support PUBLIC
  TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" PROGRAMS_FOLDER="${PROJECT_BINARY_DIR}/bin")

# These take longest, and so start first. A new build folder has no earlier timings for ctest to go by.
set(long_tests "^(browser/|bindings/stealth|e2e/(recovery|agones|server|refusals)|recording/replay|audio/rendering)")
string(APPEND long_tests "|^(saving/same_match|unit/(acoustic_properties|propagation|reverb))")

# Tests bake into the build folder, never into the user's cache.
function(earshot_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT EARSHOT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
  if(name MATCHES "${long_tests}")
    set_tests_properties(${name} PROPERTIES COST 1000)
  endif()
endfunction()

# Each *_test.c in the current folder is a cmocka program. Further arguments are libraries to link.
function(earshot_test_programs group)
  file(GLOB sources CONFIGURE_DEPENDS *_test.c)
  foreach(source IN LISTS sources)
    get_filename_component(program ${source} NAME_WE)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE earshot_test_support ${ARGN})
    string(REGEX REPLACE "_test$" "" subject ${program})
    earshot_test(${group}/${subject} ${program})
  endforeach()
endfunction()

foreach(folder unit layers scenes audio network e2e load sdk recording saving library compat fuzz)
  add_subdirectory(${folder})
endforeach()
# These load the SDK into programs that are not built with the sanitizers, or do not use it at all.
if(NOT EARSHOT_SANITIZE)
  add_subdirectory(bindings)
  add_subdirectory(browser)
  add_subdirectory(python)
  add_subdirectory(packaging)
endif()
