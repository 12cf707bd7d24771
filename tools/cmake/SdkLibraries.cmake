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

# `name` is the file's, without its prefix and extension.
function(earshot_shared_library target name objects headers)
  add_library(${target} SHARED ${objects})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION}
    SOVERSION 0) # rises only when programs that are already built would break
  if(WIN32)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
    earshot_write_exports(${exports} "${headers}" "LIBRARY ${name}.dll\nEXPORTS\n" "  NAME" "")
    target_sources(${target} PRIVATE ${exports})
    set_target_properties(${target} PROPERTIES PREFIX "")
    # None of the compiler's own DLLs may be needed, not even the one for libsodium's stack protector.
    target_link_options(${target} PRIVATE "$<$<BOOL:${MINGW}>:-static;-fstack-protector>")
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    earshot_write_exports(${exports} "${headers}" "{\nglobal:\n" "  NAME;" "local: *;\n};\n")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
    # A name lookup can outlast its client, so dlclose() must leave the code in place.
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
  endif()
endfunction()

# Hidden visibility means nothing in an archive. So all is first linked into one object, in which every other symbol
# is then made local: a game may have its own lookup_start(), or its own ENet. Further arguments are static
# libraries, from which it takes what it needs.
function(earshot_static_library target name inputs headers)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.symbols)
  earshot_write_exports(${exports} "${headers}" "" NAME "")

  foreach(library IN LISTS ARGN EARSHOT_PRIVATE_COPIES)
    list(APPEND inputs $<TARGET_FILE:${library}>)
  endforeach()
  string(REGEX MATCHALL "(^| )-m[^ ]+" machine_flags "${CMAKE_C_FLAGS}")
  list(TRANSFORM machine_flags STRIP)
  if(CMAKE_C_COMPILER_TARGET)
    list(APPEND machine_flags ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
  endif()
  separate_arguments(compiler UNIX_COMMAND "\"${CMAKE_C_COMPILER}\" ${CMAKE_C_COMPILER_ARG1}")

  set(whole ${CMAKE_CURRENT_BINARY_DIR}/${name}$<CONFIG>.o)
  add_custom_command(OUTPUT ${whole}
    COMMAND ${compiler} ${machine_flags} -r -nostdlib -Wl,--start-group ${inputs} -Wl,--end-group -o ${whole}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${exports} --remove-section=.group ${whole}
    DEPENDS ${inputs} ${exports} ${ARGN}
    COMMENT "Hiding the inner symbols of lib${name}.a" COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${whole})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)

  set(shared_libraries earshot_enet earshot_sodium)
  list(REMOVE_ITEM shared_libraries "" ${EARSHOT_PRIVATE_COPIES})
  target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${shared_libraries}>" ${EARSHOT_SYSTEM_LIBRARIES})
endfunction()
