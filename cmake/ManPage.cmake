# Fills docs/pdlvm.1.in with the commands and options of `pdlvm --help`, so that the two agree.
#
# Included, it sets `man_page` to the file that the build generates.
# The build runs it as a script, with PDLVM, VERSION and OUTPUT set, to write that file.

cmake_path(SET template NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../docs/pdlvm.1.in")

if(NOT CMAKE_SCRIPT_MODE_FILE)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "The command cannot run here, so its man page is left out")
    return()
  endif()
  set(man_page "${PROJECT_BINARY_DIR}/pdlvm.1")
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:pdlvm_cli>)
  add_custom_command(
    OUTPUT "${man_page}"
    COMMAND "${CMAKE_COMMAND}" "-DPDLVM=${command}" "-DVERSION=${PROJECT_VERSION}"
            "-DOUTPUT=${man_page}" -P "${CMAKE_CURRENT_LIST_FILE}"
    DEPENDS pdlvm_cli "${template}" "${CMAKE_CURRENT_LIST_FILE}"
    COMMENT "Writing the man page"
    VERBATIM)
  add_custom_target(pdlvm_man_page ALL DEPENDS "${man_page}")
  return()
endif()

cmake_minimum_required(VERSION 3.21)

function(read_help variable)
  execute_process(COMMAND ${PDLVM} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Appends a tagged paragraph. In the tag, what is typed is bold and what is filled in is italic.
function(add_entry variable tag text)
  foreach(part tag text)
    string(REPLACE "\\" "\\e" ${part} "${${part}}")
    string(REPLACE "-" "\\-" ${part} "${${part}}")
  endforeach()
  string(REGEX REPLACE "([-\\\\]+[A-Za-z][-\\\\a-z]*|^[a-z][-\\\\a-z]*)" "<\\1>" tag "${tag}")
  string(REGEX REPLACE "([[ =])([A-Z]+)" "\\1\\\\fI\\2\\\\fR" tag "${tag}")
  string(REGEX REPLACE "<([^>]*)>" "\\\\fB\\1\\\\fR" tag "${tag}")
  set(${variable} "${${variable}}.TP\n${tag}\n\\&${text}\n" PARENT_SCOPE)
endfunction()

function(make_sentence variable text)
  string(SUBSTRING "${text}" 0 1 first)
  string(SUBSTRING "${text}" 1 -1 rest)
  string(TOUPPER "${first}" first)
  set(${variable} "${first}${rest}." PARENT_SCOPE)
endfunction()

read_help(help)

# "  pdlvm NAME  ARGUMENTS  summary", where only the summary has words in lower case.
set(rest "${help}")
while(rest MATCHES "\n  pdlvm ([a-z-]+) +(([^a-z \n][^ \n]* +)*)([^\n]+)(.*)")
  set(name "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_5}")
  string(STRIP "${name} ${CMAKE_MATCH_2}" usage)
  make_sentence(summary "${CMAKE_MATCH_4}")
  add_entry(COMMANDS "${usage}" "${summary}")
  read_help(help_of_${name} ${name})
  list(APPEND names ${name})
endwhile()

# "  -x, --name ARGUMENT  effect", where the letter and the argument may be missing.
set(option_line "\n  (-., |    )")
set(rest "${help}")
while(rest MATCHES "${option_line}(--[a-z-]+)( [^ \n]+)? +([^\n]+)(.*)")
  set(option "${CMAKE_MATCH_2}")
  set(rest "${CMAKE_MATCH_5}")
  string(STRIP "${CMAKE_MATCH_1}${option}${CMAKE_MATCH_3}" usage)
  make_sentence(effect "${CMAKE_MATCH_4}")
  set(takers "")
  foreach(name IN LISTS names)
    if(help_of_${name} MATCHES "${option_line}${option} ")
      list(APPEND takers ${name})
    endif()
  endforeach()
  if(NOT takers STREQUAL names)
    list(JOIN takers ", " takers)
    string(APPEND effect "\n.br\nFor ${takers}.")
  endif()
  add_entry(OPTIONS "${usage}" "${effect}")
endwhile()

string(STRIP "${COMMANDS}" COMMANDS)
string(STRIP "${OPTIONS}" OPTIONS)
file(READ "${template}" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "${page}")
