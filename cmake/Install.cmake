# What `cmake --install` and `cpack` deliver. The libraries and headers are internal, and stay out.
include(GNUInstallDirs)

install(TARGETS e2lab)
# Libraries outside the system's folders, as in a conda environment, must still be found.
set_target_properties(e2lab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(PROGRAMS batch/slurm/e2lab-slurm TYPE BIN)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES cmake/completion.bash RENAME e2lab
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The e2lab developers")
set(CPACK_PACKAGE_DESCRIPTION "Runs repair loops and beams on every core, into HDF5.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
