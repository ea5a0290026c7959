# The Python package. The build lays it out in python/pdlvm/ of the build folder, with links to the
# sources, so that it runs from there. The component `python` installs the same layout for a wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
if(NOT PDLVM_BUILD_CLI)
  message(FATAL_ERROR "PDLVM_BUILD_PYTHON needs PDLVM_BUILD_CLI")
endif()
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import sysconfig; print(sysconfig.get_path('include'), end='')"
  OUTPUT_VARIABLE python_include_dir COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${python_include_dir}/Python.h)
  message(FATAL_ERROR "${python_include_dir} has no Python.h; on Debian, install python3-dev")
endif()

set(package ${PROJECT_BINARY_DIR}/python/pdlvm)
add_custom_target(pdlvm_python ALL)

# Puts a target's file in that folder of the package, from where it finds lib/libpdlvm.so.
function(pdlvm_add_to_package target folder)
  file(RELATIVE_PATH to_library ${package}/${folder} ${package}/lib)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${package}/${folder} RUNTIME_OUTPUT_DIRECTORY ${package}/${folder}
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS ${target} DESTINATION pdlvm/${folder} COMPONENT python EXCLUDE_FROM_ALL)
  add_dependencies(pdlvm_python ${target})
endfunction()

# Takes the extension's dotted name, such as pdlvm._core, and its sources.
function(pdlvm_add_extension name)
  string(REPLACE "." "/" path ${name})
  file(RELATIVE_PATH path /pdlvm /${path})
  cmake_path(GET path FILENAME stem)
  cmake_path(GET path PARENT_PATH folder)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${stem} SUFFIX .abi3.so C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${name} PRIVATE Py_LIMITED_API=0x030B0000)
  target_include_directories(${name} SYSTEM PRIVATE ${python_include_dir})
  target_link_libraries(${name} PRIVATE pdlvm_python_library)
  pdlvm_add_to_package(${name} ./${folder})
endfunction()

# A wheel cannot hold links, so this library's name has no version.
add_library(pdlvm_python_library SHARED $<TARGET_OBJECTS:pdlvm_objects>)
set_target_properties(pdlvm_python_library PROPERTIES OUTPUT_NAME pdlvm LINKER_LANGUAGE C)
target_link_libraries(pdlvm_python_library PUBLIC pdlvm_headers PRIVATE Threads::Threads)
pdlvm_add_to_package(pdlvm_python_library lib)

# With Jansson's archive, the wheel needs only the C library.
find_library(JANSSON_ARCHIVE NAMES libjansson.a jansson REQUIRED)
add_executable(pdlvm_python_command $<TARGET_OBJECTS:pdlvm_cli_objects>)
set_target_properties(pdlvm_python_command PROPERTIES OUTPUT_NAME pdlvm LINKER_LANGUAGE C)
target_link_libraries(pdlvm_python_command PRIVATE
  pdlvm_python_library ${JANSSON_ARCHIVE} Threads::Threads ${CMAKE_DL_LIBS})
pdlvm_add_to_package(pdlvm_python_command bin)

file(GLOB core_sources CONFIGURE_DEPENDS src/*.c)
pdlvm_add_extension(pdlvm._core ${core_sources})
target_link_libraries(pdlvm._core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION pdlvm COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ${pdlvm_PATTERNS_DIR} DESTINATION pdlvm/share/pdlvm
  COMPONENT python EXCLUDE_FROM_ALL)

file(MAKE_DIRECTORY ${package}/share/pdlvm)
file(CREATE_LINK ${pdlvm_PATTERNS_DIR} ${package}/share/pdlvm/patterns SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${package}/include SYMBOLIC)
file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pdlvm
  pdlvm/*.py pdlvm/*.pyi pdlvm/*.typed)
foreach(source IN LISTS python_sources)
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pdlvm/${source} ${package}/${source} SYMBOLIC)
endforeach()
