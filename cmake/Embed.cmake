# throng_embed(TARGET SYMBOL FOLDER PATTERN...) compiles the matching files under FOLDER into TARGET, as
# `const EmbeddedFile SYMBOL[]` (src/base/file.h), named by their paths within FOLDER.
function(throng_embed target symbol folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-DSYMBOL=${symbol}" "-DFOLDER=${folder}" "-DFILES=${files}" "-DOUTPUT=${output}"
            -P "${script}"
    DEPENDS ${files} "${script}"
    COMMENT "Embedding ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
