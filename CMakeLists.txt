cmake_minimum_required(VERSION 3.21)

file(STRINGS include/pdlvm/core.h version_line REGEX "define PDLVM_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pdlvm VERSION ${version} LANGUAGES C
  DESCRIPTION "Bytecode compiler and virtual machine for MLIR rewrite rules")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/pdlvm/core.h)

option(PDLVM_BUILD_CLI "Build the pdlvm command" ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_BUILD_TESTS "Build the tests, which need the command and cmocka"
  ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_BUILD_MLIR "Build the adapter for MLIR, and the plugin for mlir-opt" OFF)
option(PDLVM_BUILD_PYTHON "Build the Python package, which needs the command" OFF)
option(PDLVM_INSTALL "Install pdlvm with `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_WERROR "Treat warnings as errors" OFF)
option(PDLVM_SWITCH_DISPATCH "Dispatch with a switch, not with computed goto" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE) # the second is for madvise
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${PDLVM_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "pdlvm needs xxHash's header, xxhash.h. Install libxxhash-dev (Debian, "
    "Ubuntu) or xxhash-devel (Fedora), or add its prefix to CMAKE_PREFIX_PATH.")
endif()

file(GLOB library_sources CONFIGURE_DEPENDS bytecode/*.c src/*/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|lsp|ods)/[^/]*$")

include(cmake/ShippedDialects.cmake)

add_library(pdlvm_objects OBJECT ${library_sources} ${shipped_dialects_source})
set_target_properties(pdlvm_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(pdlvm_objects PUBLIC include src .)
target_include_directories(pdlvm_objects SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(pdlvm_objects PUBLIC Threads::Threads)
target_compile_definitions(pdlvm_objects PRIVATE
  $<$<BOOL:${PDLVM_SWITCH_DISPATCH}>:PDLVM_SWITCH_DISPATCH>)
# Symbols can be made local, as they are below, only in machine code: hence no LTO.
set_target_properties(pdlvm_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(pdlvm_objects PRIVATE -fno-semantic-interposition -fno-lto)
# Double-double arithmetic relies on each operation being rounded by itself.
target_compile_options(pdlvm_objects PRIVATE -ffp-contract=off)

# All that a plugin needs.
add_library(pdlvm_headers INTERFACE)
target_include_directories(pdlvm_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# The archive holds one object whose hidden symbols are made local, so that a host which links it
# sees nothing but pdlvm_*.
set(merged_object ${PROJECT_BINARY_DIR}/pdlvm$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
add_custom_command(OUTPUT ${merged_object}
  COMMAND ${CMAKE_LINKER} -r -o ${merged_object} $<TARGET_OBJECTS:pdlvm_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged_object}
  DEPENDS pdlvm_objects $<TARGET_OBJECTS:pdlvm_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(pdlvm_static STATIC ${merged_object})
add_library(pdlvm_shared SHARED $<TARGET_OBJECTS:pdlvm_objects>)
set_target_properties(pdlvm_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library pdlvm_static pdlvm_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME pdlvm LINKER_LANGUAGE C)
  target_link_libraries(${library} PUBLIC pdlvm_headers PRIVATE Threads::Threads)
endforeach()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT PDLVM_INSTALL)
  set_target_properties(pdlvm_objects pdlvm_static pdlvm_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# A parent project sees the names that cmake/pdlvmConfig.cmake.in gives to users of the package.
foreach(name static shared headers)
  add_library(pdlvm::${name} ALIAS pdlvm_${name})
  set_target_properties(pdlvm_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
if(BUILD_SHARED_LIBS)
  add_library(pdlvm::pdlvm ALIAS pdlvm_shared)
else()
  add_library(pdlvm::pdlvm ALIAS pdlvm_static)
endif()
set(pdlvm_PATTERNS_DIR ${PROJECT_SOURCE_DIR}/patterns CACHE INTERNAL "The rule libraries")

if(PDLVM_BUILD_CLI OR PDLVM_BUILD_MLIR OR PDLVM_INSTALL)
  include(GNUInstallDirs)
  set(linked_patterns pdlvm-patterns)
  set(patterns_destination ${CMAKE_INSTALL_DATADIR}/pdlvm/patterns)
  set(patterns_full_destination ${CMAKE_INSTALL_FULL_DATADIR}/pdlvm/patterns)
endif()

if(PDLVM_BUILD_CLI)
  find_path(JANSSON_INCLUDE_DIR jansson.h)
  find_library(JANSSON_LIBRARY jansson)
  if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
    message(FATAL_ERROR "The pdlvm command needs Jansson. Install libjansson-dev (Debian, Ubuntu) "
      "or jansson-devel (Fedora), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c src/lsp/*.c src/ods/*.c)
  include(cmake/BuiltinRows.cmake)
  add_library(pdlvm_cli_objects OBJECT ${cli_sources} ${builtin_rows_source})
  set_target_properties(pdlvm_cli_objects PROPERTIES C_VISIBILITY_PRESET hidden)
  target_include_directories(pdlvm_cli_objects PRIVATE src include)
  target_include_directories(pdlvm_cli_objects SYSTEM PRIVATE
    ${JANSSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
  add_executable(pdlvm_cli $<TARGET_OBJECTS:pdlvm_cli_objects>)
  # Plugins find the API in the command itself.
  set_target_properties(pdlvm_cli PROPERTIES OUTPUT_NAME pdlvm ENABLE_EXPORTS ON)
  target_link_libraries(pdlvm_cli PRIVATE pdlvm_static ${JANSSON_LIBRARY} ${CMAKE_DL_LIBS})

  # The command finds the rule libraries from its own folder, so it holds no absolute path.
  file(RELATIVE_PATH installed_patterns ${CMAKE_INSTALL_FULL_BINDIR} ${patterns_full_destination})
  set_source_files_properties(src/cli/libraries.c PROPERTIES COMPILE_DEFINITIONS
    "INSTALLED_PATTERNS=\"${installed_patterns}\";LINKED_PATTERNS=\"${linked_patterns}\"")
  add_custom_command(TARGET pdlvm_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink
            ${pdlvm_PATTERNS_DIR} $<TARGET_FILE_DIR:pdlvm_cli>/${linked_patterns}
    VERBATIM)

  include(cmake/ManPage.cmake)
endif()

if(PDLVM_BUILD_MLIR)
  add_subdirectory(bindings/mlir)
endif()

if(PDLVM_BUILD_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(PDLVM_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packages.cmake)
  endif()
endif()

if(PDLVM_BUILD_TESTS AND PDLVM_BUILD_CLI)
  enable_testing()
  add_subdirectory(tests)
endif()
