# Makes the libraries that games link. Each shows just the functions that the public headers declare.

# Writes the export list as a linker wants it, with `line` for each function. An unchanged file is left alone.
function(earshot_write_exports file headers head line tail)
  set(text "${head}")
  foreach(header IN LISTS headers)
    file(READ ${header} source)
    string(REGEX MATCHALL "\nEARSHOT_API [^(]*[ *\n]earshot_[a-z0-9_]+\\(" declarations "${source}")
    foreach(declaration IN LISTS declarations)
      string(REGEX MATCH "(earshot_[a-z0-9_]+)\\($" name "${declaration}")
      string(REPLACE NAME ${CMAKE_MATCH_1} entry "${line}")
      string(APPEND text "${entry}\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}${tail}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
endfunction()

function(earshot_shared_library target objects headers)
  add_library(${target} SHARED ${objects})
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${EARSHOT_SOVERSION} LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE earshot_enet earshot_sodium ${EARSHOT_SYSTEM_LIBRARIES})
  if(WIN32)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/earshot.def)
    earshot_write_exports(${exports} "${headers}" "LIBRARY earshot.dll\nEXPORTS\n" "  NAME" "")
    target_sources(${target} PRIVATE ${exports})
    set_target_properties(${target} PROPERTIES PREFIX "")
    # None of the compiler's own DLLs may be needed, not even the one for libsodium's stack protector.
    target_link_options(${target} PRIVATE "$<$<BOOL:${MINGW}>:-static;-fstack-protector>")
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/earshot.map)
    earshot_write_exports(${exports} "${headers}" "{\nglobal:\n" "  NAME;" "local: *;\n};\n")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
    # A name lookup can outlast its client, so dlclose() must leave the code in place.
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
  endif()
endfunction()

# Hidden visibility means nothing in an archive. So all is first linked into one object, in which every other symbol
# is then made local: a game may have its own lookup_start(), or its own ENet.
function(earshot_static_library target objects headers)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/earshot.symbols)
  earshot_write_exports(${exports} "${headers}" "" NAME "")

  set(inputs ${objects})
  foreach(library IN LISTS EARSHOT_PRIVATE_COPIES)
    list(APPEND inputs $<TARGET_FILE:${library}>)
  endforeach()
  string(REGEX MATCHALL "(^| )-m[^ ]+" machine_flags "${CMAKE_C_FLAGS}")
  list(TRANSFORM machine_flags STRIP)
  if(CMAKE_C_COMPILER_TARGET)
    list(APPEND machine_flags ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
  endif()
  separate_arguments(compiler UNIX_COMMAND "\"${CMAKE_C_COMPILER}\" ${CMAKE_C_COMPILER_ARG1}")

  set(whole ${CMAKE_CURRENT_BINARY_DIR}/earshot$<CONFIG>.o)
  add_custom_command(OUTPUT ${whole}
    COMMAND ${compiler} ${machine_flags} -r -nostdlib ${inputs} -o ${whole}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${exports} --remove-section=.group ${whole}
    DEPENDS ${inputs} ${exports} earshot_sdk earshot_proto
    COMMENT "Hiding the inner symbols of libearshot.a" COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${whole})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME earshot LINKER_LANGUAGE C)

  set(shared_libraries earshot_enet earshot_sodium)
  list(REMOVE_ITEM shared_libraries "" ${EARSHOT_PRIVATE_COPIES})
  target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${shared_libraries}>" ${EARSHOT_SYSTEM_LIBRARIES})
endfunction()
