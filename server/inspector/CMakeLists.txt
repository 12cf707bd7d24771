add_subdirectory(plan)
earshot_layer(inspector USES plan recording http)

# Makes the page's files into PAGE_FILES.
file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.svg page/*.js)
add_custom_command(OUTPUT page_files.c DEPENDS embed.cmake ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(earshot_inspector PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
