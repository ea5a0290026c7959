add_library(test_natives MODULE plugins/test_natives.c)
target_include_directories(test_natives PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(test_natives PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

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
target_link_libraries(test_support PUBLIC pdlvm_objects ${CMOCKA_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  cmake_path(GET source STEM name)
  add_executable(${name}_run ${source})
  set_target_properties(${name}_run PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(${name}_run PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name}_run WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
