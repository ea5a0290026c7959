# The language server shows the manual's sentence on each built-in. This copies the rows of the
# manual's tables that start with a call into a C file, and sets `builtin_rows_source` to that.

set(rows "\n")
foreach(page reference/pdll reference/builtins reference/numbers reference/dense-constants
             reference/affine-maps guides/blocks guides/conversion)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX REPLACE "\n(\\| `[a-z_0-9]+\\([^\n]* \\| )" "\n@@\\1" text "\n${text}")
  string(REGEX REPLACE "\n([^@\n][^\n]*)?" "" text "${text}")
  string(REPLACE "@@|" "\n|" text "${text}")
  string(APPEND rows "${text}\n")
endforeach()
string(HEX "${rows}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
set(builtin_rows_source ${PROJECT_BINARY_DIR}/builtin_rows.c)
file(CONFIGURE OUTPUT ${builtin_rows_source} @ONLY CONTENT
  "/* Generated from the manual. */\nconst unsigned char builtin_rows[] = {\n@bytes@0};\n")
