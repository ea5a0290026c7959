# The examples of the guides to embedding, natives and hosts.
cmake_minimum_required(VERSION 3.21)
project(pdlvm_examples C)

if(NOT TARGET pdlvm::pdlvm)
  find_package(pdlvm 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

foreach(program build_ir listen mirror replay threads)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE pdlvm::pdlvm)
  target_compile_definitions(${program} PRIVATE PATTERNS_DIR="${pdlvm_PATTERNS_DIR}")
endforeach()
target_link_libraries(threads PRIVATE Threads::Threads)

add_library(sums MODULE sums.c)
target_link_libraries(sums PRIVATE pdlvm::headers)
set_target_properties(sums PROPERTIES PREFIX "")
