# Language levels, warnings and code generation, for every target.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_DEFAULT_SOURCE _XOPEN_SOURCE=700 EARSHOT_VERSION_TEXT="${PROJECT_VERSION}")
if(MSVC)
  return()
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2 -Wno-format-nonliteral -Wundef
  $<$<BOOL:${EARSHOT_WERROR}>:-Werror>
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wno-overlength-strings>")
# A fused multiply-add rounds differently, and the same inputs must give the same digest.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(MINGW AND NOT EARSHOT_SDK_ONLY)
  # Windows 10, and as few of windows.h's names as will do.
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOUSER NOMINMAX NOSERVICE NOMCX NOIME)
  add_compile_definitions(_POSIX_C_SOURCE=200809L) # for gmtime_r()
  add_compile_options(
    # MinGW brings a standard printf(), but GCC would check our formats against Microsoft's.
    "$<$<COMPILE_LANGUAGE:C>:-Dformat(kind,...)=format(gnu_printf,__VA_ARGS__)>"
    -Wno-missing-braces # in libuv's UV_ONCE_INIT
    # GCC spills AVX registers as if the stack were aligned for them, which here it is not.
    -Wa,-muse-unaligned-vector-move)
  # None of the compiler's own DLLs may be needed.
  add_link_options(-static -fstack-protector)
endif()

if(EARSHOT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined,float-cast-overflow)
endif()
