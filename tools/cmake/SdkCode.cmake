# earshot_sdk_code(<target> <source>...)
#
# Makes a static library whose objects go into libearshot. It asks for all that it needs itself, since inside a game's
# build it inherits the game's settings and not those of Compiler.cmake.
function(earshot_sdk_code target)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF
    INCLUDE_DIRECTORIES "") # a game's might hold another enet/enet.h
  target_compile_definitions(${target} PRIVATE
    _DEFAULT_SOURCE _XOPEN_SOURCE=700 EARSHOT_VERSION_TEXT="${PROJECT_VERSION}")

  # Fast math would remove the checks for NaN, and symbols cannot be made local in objects for link-time optimisation.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
  elseif(EARSHOT_SDK_ONLY OR CMAKE_C_FLAGS)
    target_compile_options(${target} PRIVATE -fno-fast-math -fno-lto $<$<NOT:$<BOOL:${EARSHOT_WERROR}>>:-Wno-error>)
  endif()
endfunction()
