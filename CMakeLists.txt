cmake_minimum_required(VERSION 3.21)

file(STRINGS include/pdlvm/core.h version_line REGEX "define PDLVM_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pdlvm VERSION ${version} LANGUAGES C)

option(PDLVM_BUILD_CLI "Build the pdlvm command" ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_BUILD_TESTS "Build the tests, if cmocka is installed" ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_WERROR "Treat warnings as errors" OFF)
option(PDLVM_SWITCH_DISPATCH "Dispatch with a switch, not with computed goto" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${PDLVM_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS bytecode/*.c src/*/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

add_library(pdlvm_objects OBJECT ${library_sources})
set_target_properties(pdlvm_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(pdlvm_objects PUBLIC include src .)
target_include_directories(pdlvm_objects SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(pdlvm_objects PUBLIC Threads::Threads)
