# Compiles the files of data/ into `target`, so that the program needs nothing beside it.

function(e2lab_embed_data target)
  set(folder ${PROJECT_SOURCE_DIR}/data)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  set(entries "")
  foreach(path IN LISTS paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${path})
    file(READ ${folder}/${path} text)
    string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_files.cpp.in embedded_files.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
endfunction()

# Compiles the file of the library `module` into `target`, as the result of the C++ `function`.
function(e2lab_embed_module target module function)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${module}.bytes)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${file} DEPENDS ${module}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${module}> ${file})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_module.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source} ${file})
endfunction()
