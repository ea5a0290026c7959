add_library(test_natives MODULE plugins/test_natives.c)
target_include_directories(test_natives PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(test_natives PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(opcode_page opcode_page.c)
target_include_directories(opcode_page PRIVATE ${PROJECT_SOURCE_DIR})
add_test(NAME opcode_page WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
  "\"$0\" | diff docs/internals/opcodes.md - || { echo 'The page is stale: run ./dev opcodes'; exit 1; }"
  $<TARGET_FILE:opcode_page>)

add_test(NAME c_api_page WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -ec
  "page=$(sh tests/c_api_page.sh); printf '%s\\n' \"$page\" | diff docs/reference/c-api.md - ||
   { echo 'The page is stale: run ./dev api-pages'; exit 1; }")

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka is not installed, so the tests are left out")
  return()
endif()

# Tests link the objects themselves, so that they can reach what the libraries hide.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . support)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC pdlvm_objects ${CMOCKA_LIBRARY} m)
set_source_files_properties(support/shell.c PROPERTIES COMPILE_DEFINITIONS
  "BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  cmake_path(GET source STEM name)
  add_executable(${name}_run ${source})
  set_target_properties(${name}_run PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(${name}_run PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name}_run WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

set_tests_properties(test_audit PROPERTIES SKIP_RETURN_CODE 77)

add_subdirectory(fuzz)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)

# The `cc` that the manual's examples call finds this build where users have an installed pdlvm.
file(CONFIGURE OUTPUT bin/cc @ONLY CONTENT [[#!/bin/sh
exec '@CMAKE_C_COMPILER@' @CMAKE_C_FLAGS@ -Wall -Wextra -Werror -I'@PROJECT_SOURCE_DIR@/include' \
  -L'@PROJECT_BINARY_DIR@' -Wl,-rpath,'@PROJECT_BINARY_DIR@' "$@"
]])
file(CHMOD ${CMAKE_CURRENT_BINARY_DIR}/bin/cc PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

# Each page that shows commands is a test, such as `page:docs/start/tutorial.md`.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page ${pages})
  file(STRINGS ${page} commands REGEX "^```console$")
  if(commands)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${page})
    add_test(NAME page:${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND sh tests/check_page.sh ${PROJECT_BINARY_DIR} --basic ${page})
  endif()
endforeach()

add_test(NAME public_interface WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh tests/public_interface.sh $<TARGET_FILE:pdlvm_static> $<TARGET_FILE:pdlvm_shared>)
if(TARGET pdlvm_man_page)
  add_test(NAME man_page WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh tests/man_page.sh $<TARGET_FILE:pdlvm_cli> ${man_page})
endif()
