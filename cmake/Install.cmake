# What `cmake --install` and `cpack` deliver. The libraries and headers are internal, and stay out.
include(GNUInstallDirs)

install(TARGETS e2lab)
# Libraries outside the system's folders, as in a conda environment, must still be found.
set_target_properties(e2lab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(PROGRAMS batch/slurm/e2lab-slurm TYPE BIN)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES cmake/completion.bash RENAME e2lab
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The Python package goes where the prefix's own Python looks, as in a conda environment; or else
# where Debian's does.
install(CODE "set(python_source [[${PROJECT_SOURCE_DIR}/batch/python/e2lab]])")
install(CODE [[
  set(python_folder "${CMAKE_INSTALL_PREFIX}/lib/python3/dist-packages")
  if(EXISTS "${CMAKE_INSTALL_PREFIX}/conda-meta" OR EXISTS "${CMAKE_INSTALL_PREFIX}/pyvenv.cfg")
    execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/bin/python3" -c
      "import sysconfig; print(sysconfig.get_path('purelib'), end='')"
      OUTPUT_VARIABLE own_folder RESULT_VARIABLE failed)
    if(NOT failed)
      set(python_folder "${own_folder}")
    endif()
  endif()
  file(INSTALL "${python_source}" DESTINATION "${python_folder}" PATTERN __pycache__ EXCLUDE)
]])

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The e2lab developers")
set(CPACK_PACKAGE_DESCRIPTION "Runs repair loops and beams on every core, into HDF5.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3-h5py, python3-matplotlib, python3-pandas")
# The program loads these only when it needs them, so the scan of its libraries misses them.
foreach(link ${pkgcfg_lib_CBC_Cbc} ${pkgcfg_lib_MUPARSER_muparser})
  file(REAL_PATH ${link} library)
  execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^:]+):")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_1}")
  endif()
endforeach()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-optuna)
include(CPack)
