cmake_minimum_required(VERSION 3.21)

file(STRINGS include/pdlvm/core.h version_line REGEX "define PDLVM_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pdlvm VERSION ${version} LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/pdlvm/core.h)

option(PDLVM_BUILD_CLI "Build the pdlvm command" ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_BUILD_TESTS "Build the tests, which need the command and cmocka"
  ${PROJECT_IS_TOP_LEVEL})
option(PDLVM_WERROR "Treat warnings as errors" OFF)
option(PDLVM_SWITCH_DISPATCH "Dispatch with a switch, not with computed goto" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${PDLVM_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS bytecode/*.c src/*/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

include(cmake/ShippedDialects.cmake)

add_library(pdlvm_objects OBJECT ${library_sources} ${shipped_dialects_source})
set_target_properties(pdlvm_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(pdlvm_objects PUBLIC include src .)
target_include_directories(pdlvm_objects SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(pdlvm_objects PUBLIC Threads::Threads)
target_compile_definitions(pdlvm_objects PRIVATE
  $<$<BOOL:${PDLVM_SWITCH_DISPATCH}>:PDLVM_SWITCH_DISPATCH>)
target_compile_options(pdlvm_objects PRIVATE -fno-semantic-interposition)

# The archive holds one object whose hidden symbols are made local, so that a host which links it
# sees nothing but pdlvm_*.
set(merged_object ${PROJECT_BINARY_DIR}/pdlvm${CMAKE_C_OUTPUT_EXTENSION})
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
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PRIVATE Threads::Threads)
endforeach()
add_library(pdlvm::pdlvm ALIAS pdlvm_static)

if(PDLVM_BUILD_CLI)
  find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
  find_library(JANSSON_LIBRARY jansson REQUIRED)
  file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
  add_executable(pdlvm_cli ${cli_sources})
  # Plugins find the API in the command itself.
  set_target_properties(pdlvm_cli PROPERTIES
    OUTPUT_NAME pdlvm ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden)
  target_include_directories(pdlvm_cli PRIVATE src)
  target_include_directories(pdlvm_cli SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
  target_link_libraries(pdlvm_cli PRIVATE pdlvm_static ${JANSSON_LIBRARY} ${CMAKE_DL_LIBS})
endif()

if(PDLVM_BUILD_TESTS AND PDLVM_BUILD_CLI)
  enable_testing()
  add_subdirectory(tests)
endif()
