# The SDK's two libraries, as the targets earshot_enet and earshot_sodium: found without pkg-config, or built from a
# source folder. One that is static is built into libearshot and hidden there; its target is in EARSHOT_PRIVATE_COPIES.

function(earshot_import target file include_folder)
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${file} INTERFACE_INCLUDE_DIRECTORIES ${include_folder})
endfunction()

function(earshot_find_installed name header package)
  string(TOUPPER EARSHOT_${name} prefix)
  if(MINGW)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a) # and not .dll.a, so that the DLL stands alone
  endif()
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY NAMES ${name} lib${name})
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "Earshot needs ${header} and its library. Install them (for Linux, Debian has ${package}), "
      "add their prefix to CMAKE_PREFIX_PATH, or set ${prefix}_SOURCE to their source folder.")
  endif()
  earshot_import(earshot_${name} ${${prefix}_LIBRARY} ${${prefix}_INCLUDE_DIR})
endfunction()

function(earshot_build_enet folder)
  if(NOT EXISTS ${folder}/include/enet/enet.h)
    message(FATAL_ERROR "EARSHOT_ENET_SOURCE is ${folder}, which has no include/enet/enet.h.")
  endif()
  set(sources callbacks.c host.c list.c packet.c peer.c protocol.c unix.c win32.c)
  list(TRANSFORM sources PREPEND ${folder}/)
  earshot_sdk_code(earshot_enet ${sources})
  target_include_directories(earshot_enet SYSTEM PUBLIC ${folder}/include)
  target_compile_options(earshot_enet PRIVATE -w)
  # What ENet's own build would find on any Unix of this century.
  target_compile_definitions(earshot_enet PRIVATE HAS_FCNTL HAS_POLL HAS_GETADDRINFO HAS_GETNAMEINFO HAS_INET_PTON
    HAS_INET_NTOP HAS_MSGHDR_FLAGS HAS_SOCKLEN_T)
endfunction()

# By its own configure script, since libsodium vouches for no other way.
function(earshot_build_sodium folder)
  if(MSVC)
    message(FATAL_ERROR "MSVC cannot use EARSHOT_SODIUM_SOURCE: set EARSHOT_SODIUM_LIBRARY and _INCLUDE_DIR instead.")
  elseif(NOT EXISTS ${folder}/configure)
    message(FATAL_ERROR "EARSHOT_SODIUM_SOURCE is ${folder}, which has no configure script: run autoreconf -fi there.")
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(prefix ${PROJECT_BINARY_DIR}/sodium)
  include(ExternalProject)
  ExternalProject_Add(earshot_sodium_build SOURCE_DIR ${folder} PREFIX ${prefix} EXCLUDE_FROM_ALL ON
    CONFIGURE_COMMAND sh ${folder}/configure --quiet --host=${machine} --prefix=${prefix} --libdir=${prefix}/lib
      --disable-shared --with-pic --enable-minimal --disable-dependency-tracking CC=${CMAKE_C_COMPILER}
    BUILD_COMMAND make --silent -C src install
    INSTALL_COMMAND ""
    BUILD_BYPRODUCTS ${prefix}/lib/libsodium.a)
  file(MAKE_DIRECTORY ${prefix}/include)
  earshot_import(earshot_sodium ${prefix}/lib/libsodium.a ${prefix}/include)
  add_dependencies(earshot_sodium earshot_sodium_build)
endfunction()

set(EARSHOT_PRIVATE_COPIES)
if(EARSHOT_ENET_SOURCE)
  earshot_build_enet(${EARSHOT_ENET_SOURCE})
else()
  earshot_find_installed(enet enet/enet.h libenet-dev)
endif()
if(EARSHOT_SODIUM_SOURCE)
  earshot_build_sodium(${EARSHOT_SODIUM_SOURCE})
else()
  earshot_find_installed(sodium sodium.h libsodium-dev)
endif()

foreach(name ENET SODIUM)
  if(EARSHOT_${name}_SOURCE OR EARSHOT_${name}_LIBRARY MATCHES "\\.(a|lib)$")
    string(TOLOWER earshot_${name} target)
    list(APPEND EARSHOT_PRIVATE_COPIES ${target})
  endif()
endforeach()

if(WIN32)
  target_link_libraries(earshot_enet INTERFACE ws2_32 winmm)
  target_link_libraries(earshot_sodium INTERFACE advapi32)
  target_compile_definitions(earshot_sodium INTERFACE SODIUM_STATIC)
  set(EARSHOT_SYSTEM_LIBRARIES ws2_32)
else()
  find_package(Threads REQUIRED)
  set(EARSHOT_SYSTEM_LIBRARIES ${CMAKE_THREAD_LIBS_INIT} m)
endif()
