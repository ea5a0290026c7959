# A C++ project that fetches pdlvm from URL. tests/packages.sh builds it.
cmake_minimum_required(VERSION 3.21)
project(parent CXX)

include(FetchContent)
FetchContent_Declare(pdlvm GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(pdlvm)

add_executable(parent parent.cpp)
target_link_libraries(parent PRIVATE pdlvm::pdlvm)
add_subdirectory(${pdlvm_SOURCE_DIR}/docs/examples examples)
