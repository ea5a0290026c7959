# What `cmake --install` installs. Each file finds the others by a relative path, so the prefix
# may be chosen at install time, and moved afterwards.
include(CMakePackageConfigHelpers)

# Builds all that is installed, without the tests.
add_custom_target(pdlvm_installable)
add_dependencies(pdlvm_installable pdlvm_static pdlvm_shared)

install(TARGETS pdlvm_static pdlvm_shared pdlvm_headers EXPORT pdlvmTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pdlvm TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(DIRECTORY patterns/ DESTINATION ${patterns_destination})

# A parent project's CMAKE_INSTALL_DOCDIR bears the parent's name.
if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC PATTERN "*.in" EXCLUDE)
  # The manual links to rule files by their place in the checkout.
  file(RELATIVE_PATH patterns_from_docs ${CMAKE_INSTALL_FULL_DOCDIR} ${patterns_full_destination})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/doc-links)
  file(CREATE_LINK ${patterns_from_docs} ${PROJECT_BINARY_DIR}/doc-links/patterns SYMBOLIC)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/doc-links/ TYPE DOC)
endif()
if(PDLVM_BUILD_CLI)
  add_dependencies(pdlvm_installable pdlvm_cli)
  install(TARGETS pdlvm_cli)
  install(DIRECTORY bindings/vscode DESTINATION ${CMAKE_INSTALL_DATADIR}/pdlvm
    PATTERN node_modules EXCLUDE)
endif()
if(TARGET pdlvm_man_page)
  add_dependencies(pdlvm_installable pdlvm_man_page)
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/pdlvm)
set(generated ${PROJECT_BINARY_DIR}/to-install)
install(EXPORT pdlvmTargets NAMESPACE pdlvm:: DESTINATION ${package_destination})
file(RELATIVE_PATH package_to_patterns
  ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/pdlvm ${patterns_full_destination})
configure_file(cmake/pdlvmConfig.cmake.in ${generated}/pdlvmConfig.cmake @ONLY)
write_basic_package_version_file(${generated}/pdlvmConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/pdlvmConfig.cmake ${generated}/pdlvmConfigVersion.cmake
  DESTINATION ${package_destination})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_prefix)
# An absolute folder replaces the prefix.
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
cmake_path(APPEND pc_patternsdir "\${prefix}" ${patterns_destination})
configure_file(cmake/pdlvm.pc.in ${generated}/pdlvm.pc @ONLY)
install(FILES ${generated}/pdlvm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
